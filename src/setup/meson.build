sources += files('disarm.c', 'faults.c', 'guards.c', 'hook-ids.c', 'plugins.c', 'render.c',
  'render-plugins.c', 'setup.c', 'sources.c', 'withhold.c')
sources += files('hook-digest.c', 'sandbox.c')
