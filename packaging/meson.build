manual = executable('manual', 'manual.c', dependencies: core)
data = get_option('datadir')
# Debian's zsh looks in vendor-completions and not in site-functions, so debian/rules moves it.
foreach form, place : {
  'man': ['layerproof.1', get_option('mandir') / 'man1'],
  'bash': ['layerproof', data / 'bash-completion/completions'],
  'zsh': ['_layerproof', data / 'zsh/site-functions'],
  'fish': ['layerproof.fish', data / 'fish/vendor_completions.d'],
}
  custom_target('manual-' + form, input: 'layerproof.' + form + '.in', output: place[0],
    command: [manual, form, '@INPUT@'], capture: true, install: true, install_dir: place[1])
endforeach

install_data('../README.md', '../CHANGELOG.md', '../SECURITY.md',
  install_dir: data / 'doc/layerproof')
install_subdir('../docs', install_dir: data / 'doc/layerproof')
install_subdir('../examples', install_dir: data / 'doc/layerproof')
