sources += files('audit.c', 'first.c', 'judge.c', 'read.c', 'strictness.c', 'waivers.c')
