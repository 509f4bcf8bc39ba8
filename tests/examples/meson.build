# Only the system's Python sees the distribution's PyGObject and NumPy.
system_python = find_program('/usr/bin/python3', 'python3')

example_tests = {
  'manual': meson.project_source_root() / 'README.md',
  'recipes': meson.project_source_root() / 'docs/recipes.md',
  'bindings': [],
  'blobs': meson.project_source_root() / 'docs/recipes.md',
  'bottles': meson.project_source_root() / 'README.md',
  'embedding': meson.project_source_root() / 'docs/embedding.md',
  'denoise': meson.project_source_root() / 'docs/recipes.md',
  'fonts': [],
  'motion': [],
  'scopes': meson.project_source_root() / 'docs/recipes.md',
  'tensors': [],
  'tone': meson.project_source_root() / 'docs/recipes.md',
  'tutorial': meson.project_source_root() / 'docs/tutorial.md',
  'warp': meson.project_source_root() / 'docs/recipes.md',
  'zscale': [],
  'monitor': meson.project_source_root() / 'examples/monitor.py',
  'recorder': meson.project_source_root() / 'examples/recorder.py',
  'tracks': meson.project_source_root() / 'benchmarks/track_mot.py',
  'numpy_frames': meson.project_source_root() / 'examples/numpy_frames.py',
}
if is_variable('live_overlay')
  example_tests += {'live_overlay': live_overlay, 'shared_context': shared_context}
endif

foreach name, subject : example_tests
  test(name.replace('_', '-'), system_python,
    args: ['-B', meson.current_source_dir() / 'test_@0@.py'.format(name), subject],
    env: test_env, suite: 'examples', timeout: 300, priority: name == 'monitor' ? 1 : 0)
endforeach

if is_variable('shared_context') and gst_cuda_dep.found()
  test('shared-context (fake)', system_python,
    args: ['-B', meson.current_source_dir() / 'test_shared_context.py', shared_context],
    suite: ['examples', 'fake'], kwargs: targets['fake']['test'])
endif
