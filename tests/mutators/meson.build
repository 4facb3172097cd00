unit_tests += {
  'mutators': files('../shell/cases.c', 'test-mutators.c'),
  'mutator-data': files('../shell/cases.c', 'test-data.c'),
}
