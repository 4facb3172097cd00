foreach name : ['bundle', 'formats', 'view']
  unit_tests += {'reports-' + name: files('test-' + name + '.c', 'sample.c', '../setup/fixture.c')}
endforeach
