sources += files('action.c', 'catalog.c', 'command-rule.c', 'corpus.c', 'fill.c', 'gather.c',
  'intent.c', 'naming.c', 'needs.c', 'path-rule.c', 'wildcard.c')
