python_tests = {
  'frames': targets.keys(),
  'sources': ['cpu'],
  'selection': ['cpu', 'cuda'],
  'batches': ['cpu', 'cuda'],
  'writer': targets.keys(),
  'fork': targets.keys(),
  'interchange': ['cpu', 'cuda'],
  'from_sample': targets.keys(),
  'example': ['cpu'],
}
if have_cuda
  python_tests += {'streams': ['cuda', 'fake'], 'libraries': ['cuda']}
endif

foreach name, names_of_targets : python_tests
  foreach target : names_of_targets
    where = targets[target]['test']
    package = have_python ? [meson.project_build_root() / 'python'] : []
    test('python-@0@ (@1@)'.format(name.replace('_', '-'), target), system_python,
      args: ['-B', meson.current_source_dir() / 'test_@0@.py'.format(name), target, package],
      suite: ['examples', 'python', target] + (name == 'fork' ? ['fork'] : []),
      env: where['env'], timeout: 180,
      depends: [where['depends'], have_python ? python_package : []])
  endforeach
endforeach
