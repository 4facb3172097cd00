unit_tests += {
  'compare': files('../setup/fixture.c', 'test-compare.c'),
  'revision': files('../setup/fixture.c', 'test-revision.c'),
}
