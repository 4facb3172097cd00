sources += files('findings.c', 'gaps.c')
embedded += files('remedies.json')
