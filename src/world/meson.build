sources += files('admission.c', 'cache.c', 'jail.c', 'kit.c', 'pool.c', 'root.c', 'scope.c',
  'worker.c', 'world.c',
  'inside/agent.c', 'inside/effect.c', 'inside/furnish.c', 'inside/hooks.c', 'inside/process.c',
  'inside/repository.c', 'inside/trace.c', 'inside/tree.c', 'inside/usage.c', 'inside/watch.c')

embedded += executable('layerproof-helper',
  files('helper/main.c', 'helper/reach.c', 'helper/slot.c', 'helper/stand-in.c'),
  include_directories: includes, c_args: '-fno-sanitize=all', link_args: '-s',
  override_options: ['b_sanitize=none'])
