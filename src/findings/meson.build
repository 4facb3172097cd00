sources += files('findings.c', 'gaps.c', 'overblock.c')
embedded += files('remedies.json')
sources += files('dependence.c', 'hooks.c', 'rules.c', 'states.c')
