- id: layerproof
  name: layerproof
  description: Stop a commit that weakens Claude Code's guards
  entry: layerproof diff --staged
  args: [--level, quick]
  language: system
  pass_filenames: false
  # A filter on files would miss a deleted guard, and a hook's script outside .claude.
  always_run: true
  require_serial: true
