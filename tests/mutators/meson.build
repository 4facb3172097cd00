unit_tests += { 'mutators': files('../shell/cases.c', 'test-mutators.c') }
