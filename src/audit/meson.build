sources += files('audit.c', 'controls.c', 'describe.c', 'doctor.c', 'matrix.c', 'one-call.c', 'scouting.c',
  'spellings.c', 'study.c')
