unit_tests += { 'shell': files('cases.c', 'test-shell.c') }
