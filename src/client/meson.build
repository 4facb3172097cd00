sources += files('launch.c', 'model.c', 'outcome.c', 'session.c', 'slots.c', 'tasks.c')
