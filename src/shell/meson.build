sources += files('ansi.c', 'folders.c', 'parse.c', 'parse-command.c', 'parse-redirect.c', 'parse-test.c',
  'parse-word.c', 'parser.c', 'paths.c', 'words.c')
