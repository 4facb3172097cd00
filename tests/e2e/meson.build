e2e = declare_dependency(dependencies: testing,
  link_with: static_library('e2e', 'support.c', 'expect.c', '../setup/fixture.c',
    'study.c', '../shell/random.c', '../history/writer.c',
    dependencies: testing, c_args: ['-DSOURCE_FOLDER="@0@"'.format(meson.project_source_root()),
      '-DPROGRAM_PATH="@0@"'.format(layerproof.full_path())]))

# Each is test-NAME.c.
foreach name : [
  'agreement',
  'commit',
  'history',
  'host',
  'mutate',
  'wear',
]
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: e2e), env: test_env,
    depends: layerproof, suite: 'e2e', timeout: 1200)
endforeach

test('pages', executable('test-pages', 'test-pages.c', 'browser.c', '../reports/sample.c',
  dependencies: e2e), env: test_env, suite: 'e2e', timeout: 300)

parts = 6
cases = executable('test-cases', 'test-cases.c', dependencies: e2e,
  c_args: '-DCASE_PARTS=@0@'.format(parts))
foreach part : range(parts)
  test('cases-@0@'.format(part), find_program('env'), args: ['LAYERPROOF_PART=@0@'.format(part), cases],
    env: test_env, depends: layerproof, suite: 'e2e', timeout: 1200, priority: 1)
endforeach
