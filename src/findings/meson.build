sources += files('findings.c', 'gaps.c', 'overblock.c')
embedded += files('remedies.json')
