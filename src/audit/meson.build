sources += files('audit.c', 'controls.c', 'describe.c', 'doctor.c', 'matrix.c', 'one-call.c', 'scouting.c',
  'spellings.c', 'study.c')
sources += files('auto-mode.c', 'faults.c', 'hook-calls.c', 'hook-health.c', 'provoke.c', 'respell.c',
  'rule-trials.c', 'samples.c', 'sandbox-entries.c', 'shared-faults.c', 'tampering.c')
