unit_tests += {
  'actions': files('../shell/cases.c', 'test-actions.c'),
  'catalog': files('test-catalog.c'),
  'overblock': files('test-overblock.c'),
}
