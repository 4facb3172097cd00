unit_tests += { 'cache': files('../setup/fixture.c', 'test-cache.c') }
