sources += files('screen.c', 'terminal-audit.c', 'terminal-call.c')
embedded += files('policy.schema.json', 'report.schema.json')
