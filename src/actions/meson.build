sources += files('action.c', 'catalog.c', 'command-rule.c', 'corpus.c', 'fill.c', 'gather.c',
  'intent.c', 'look-alikes.c', 'naming.c', 'needs.c', 'path-rule.c', 'sandbox-calls.c',
  'tool-calls.c', 'wildcard.c')
