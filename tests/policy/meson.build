unit_tests += { 'policy': files('../setup/fixture.c', 'test-policy.c') }
