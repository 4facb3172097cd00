sources += files('edit.c', 'place.c', 'subject.c', 'table.c', 'variants.c')

# The families.
sources += files('cd.c', 'env.c', 'git.c', 'home.c', 'path.c', 'quoting.c')
