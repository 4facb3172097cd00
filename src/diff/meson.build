sources += files('additions.c', 'causes.c', 'compare.c', 'diff.c', 'edits.c', 'guards.c',
  'hook-edits.c', 'measure.c', 'revision.c', 'revision-files.c', 'revision-sameness.c', 'side.c')
