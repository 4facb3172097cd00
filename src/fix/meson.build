sources += files('align.c', 'bench.c', 'candidates.c', 'change.c', 'edit.c', 'excuses.c', 'fix.c',
  'guards.c', 'guess.c', 'holes.c', 'meaning.c', 'mends.c', 'patch.c', 'path-rules.c', 'remains.c',
  'review.c', 'revive.c', 'sandbox.c', 'search.c', 'write.c', 'written.c')
embedded += files('harmless.json')
