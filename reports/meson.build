sources += files('screen.c', 'terminal-audit.c', 'terminal-call.c')
