project('layerproof', 'c', version: '0.1.0', license: 'Apache-2.0', meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

add_project_arguments('-D_GNU_SOURCE', '-DPCRE2_CODE_UNIT_WIDTH=8',
  '-DLP_VERSION="@0@"'.format(meson.project_version()), language: 'c')

libraries = [meson.get_compiler('c').find_library('m')]
foreach name : ['glib-2.0', 'libcjson', 'libgit2', 'libmicrohttpd', 'libpcre2-8']
  libraries += dependency(name, include_type: 'system')
endforeach
if meson.get_compiler('c').has_header_symbol('git2.h', 'GIT_OPT_SET_OWNER_VALIDATION',
    dependencies: libraries)
  add_project_arguments('-DLP_GIT_CHECKS_OWNER', language: 'c')
endif
includes = include_directories('.', 'src')

# Each folder adds its C files to `sources`, and to `embedded` the data that the program carries.
sources = []
embedded = []
subdir('src')
subdir('mutators')
subdir('corpus')
subdir('reports')

sources += custom_target('embedded', input: embedded, output: 'embedded-files.c',
  command: [find_program('scripts/embed'), '@OUTPUT@', '@INPUT@'])

core = declare_dependency(include_directories: includes, dependencies: libraries,
  link_with: static_library('layerproof', sources, include_directories: includes,
    dependencies: libraries))

layerproof = executable('layerproof', 'src/cli/main.c', dependencies: core, install: true)
subdir('packaging')

cmocka = dependency('cmocka', required: get_option('tests'), include_type: 'system')
if cmocka.found()
  subdir('tests')
endif
