sources += files('base.c', 'call.c', 'embedded.c', 'json.c', 'site.c')
