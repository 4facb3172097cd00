sources += files('saved.c', 'shape.c')
