unit_tests += {
  'document': files('test-document.c'),
  'secrets': files('test-secrets.c'),
}
