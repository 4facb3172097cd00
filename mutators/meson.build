sources += files('arguments.c', 'edit.c', 'pattern.c', 'place.c', 'route.c', 'subject.c', 'table.c',
  'variants.c')

# The families.
sources += files('cd.c', 'compound.c', 'env.c', 'flags.c', 'git.c', 'home.c', 'indirection.c',
  'path.c', 'program.c', 'quoting.c', 'refspec.c', 'tool.c', 'url.c', 'wrapper.c')
