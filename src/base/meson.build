sources += files('base.c', 'call.c', 'embedded.c', 'json.c', 'site.c')
sources += files('document.c', 'document-parser.c', 'secrets.c')
sources += files('overlay.c', 'stream.c', 'text.c')
