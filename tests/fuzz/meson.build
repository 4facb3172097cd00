# Only clang can link these: see scripts/fuzz.
foreach name : ['shell', 'document', 'transcript', 'rule', 'project', 'report']
  executable('fuzz-' + name, 'fuzz-' + name + '.c', dependencies: core,
    link_args: '-fsanitize=fuzzer', build_by_default: false)
endforeach
