test('find-nvcc', system_python,
  args: ['-B', meson.current_source_dir() / 'test_find_nvcc.py',
    meson.project_source_root() / 'scripts/find_nvcc.py'], suite: 'setup')

# A sanitized plugin does not load into Python.
foreach target, where : sanitized ? {} : targets
  test('doctor (@0@)'.format(target), system_python,
    args: ['-B', meson.current_source_dir() / 'test_doctor.py', target,
      meson.project_build_root()],
    suite: ['setup', target], env: where['test']['env'], timeout: 180,
    depends: [plugin, where['test']['depends'], source_peers])
endforeach
