sources += files('launch.c', 'model.c', 'outcome.c', 'prompts.c', 'session.c', 'slots.c', 'step.c',
  'tasks.c')
