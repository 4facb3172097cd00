sources += files('screen.c', 'terminal-audit.c', 'terminal-call.c')
sources += files('diff-terminal.c')
embedded += files('policy.schema.json', 'report.schema.json')

sources += files('csv.c', 'formats.c', 'junit.c', 'markup.c', 'oscal.c', 'sarif.c', 'template.c',
  'terminal-verify.c', 'view.c', 'view-checks.c', 'view-findings.c', 'view-results.c',
  'view-scope.c', 'view-variants.c')
subdir('assets')
sources += files('fix-terminal.c')
sources += files('history-csv.c', 'history-markdown.c', 'history-page.c', 'history-rows.c',
  'history-terminal.c')
