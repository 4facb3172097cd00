sources += files('advice.c', 'arguments.c', 'culprits.c', 'day.c', 'deeds.c', 'denial.c', 'fate.c',
  'history.c', 'line.c', 'past-call.c', 'proposals.c', 'read-only.c', 'rehearsal.c', 'replay.c',
  'retries.c', 'scan.c', 'summary.c', 'transcript.c')
