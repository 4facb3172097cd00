unit_tests += {
  'shell': files('cases.c', 'test-shell.c'),
  'shell-against-bash': files('random.c', 'test-against-bash.c'),
}
