sources += files('audit-command.c', 'call-commands.c', 'doctor-command.c', 'init-command.c', 'options.c', 'output.c')
sources += files('report-command.c', 'verify-command.c')
sources += files('fix-command.c')
sources += files('diff-command.c')
