sources += files('bundle.c', 'drift.c', 'handover.c', 'provenance.c', 'saved.c', 'shape.c',
  'signature.c', 'verify.c')
sources += files('shards.c')
