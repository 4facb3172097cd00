history_support = files('writer.c', '../setup/fixture.c')
unit_tests += {
  'history-counts': files('test-counts.c') + history_support,
  'history-retries': files('test-retries.c') + history_support,
}
