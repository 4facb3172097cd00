foreach name : ['edits', 'patch', 'candidates']
  unit_tests += {'fix-' + name: files('test-' + name + '.c', '../shell/cases.c', '../setup/fixture.c')}
endforeach
