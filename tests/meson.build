test_env = environment({
  'G_SLICE': 'always-malloc',
  'LAYERPROOF_SOURCE': meson.project_source_root(),
  'LAYERPROOF_PROGRAM': layerproof.full_path(),
})
testing = declare_dependency(dependencies: [core, cmocka])

# Each folder adds the files of its unit-test programs to `unit_tests`, by name.
unit_tests = {}
foreach folder : ['base', 'fix', 'shell', 'mutators', 'setup', 'actions', 'diff', 'policy', 'history',
    'reports', 'world']
  subdir(folder)
endforeach
foreach name, test_files : unit_tests
  test(name, executable('test-' + name, test_files, dependencies: testing), env: test_env,
    suite: 'unit', timeout: 120)
endforeach

subdir('fuzz')
subdir('e2e')
