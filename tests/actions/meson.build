unit_tests += { 'actions': files('../shell/cases.c', 'test-actions.c') }
