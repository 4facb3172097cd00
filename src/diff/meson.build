sources += files('additions.c', 'causes.c', 'compare.c', 'diff.c', 'edits.c', 'faults.c',
  'guards.c', 'hook-edits.c', 'measure.c', 'revision.c', 'revision-files.c', 'revision-sameness.c',
  'sandbox.c', 'side.c')
