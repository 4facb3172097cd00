foreach name : ['discovery', 'faults', 'render']
  unit_tests += {'setup-' + name: files('test-' + name + '.c', 'fixture.c')}
endforeach
