sources += files('compare.c', 'guards.c')
