sources += files('answers.c', 'effects.c', 'hearings.c', 'measure.c', 'posting.c', 'sameness.c', 'scene.c',
  'shape.c', 'trials.c')
