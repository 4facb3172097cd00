sources += files('screen.c', 'terminal-audit.c', 'terminal-call.c')
embedded += files('report.schema.json')
