e2e = declare_dependency(dependencies: testing,
  link_with: static_library('e2e', 'support.c', 'expect.c', '../setup/fixture.c',
    'study.c', '../shell/random.c', '../history/writer.c',
    dependencies: testing, c_args: ['-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
      '-DPROGRAM_PATH="@0@"'.format(layerproof.full_path())]))

# Each is test-NAME.c.
foreach name : [
  'agreement',
  'cases',
  'commit',
  'history',
  'host',
  'mutate',
]
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: e2e), env: test_env,
    depends: layerproof, suite: 'e2e', timeout: 1200)
endforeach

test('pages', executable('test-pages', 'test-pages.c', 'browser.c', '../reports/sample.c',
  dependencies: e2e), env: test_env, suite: 'e2e', timeout: 300)
