stress_sources = files('caps-changes.c', 'chain.c', 'clip.c', 'cube-fuzz.c', 'feed.c',
  'gain-map-fuzz.c', 'huge-frame.c', 'largest-frame.c', 'limits.c', 'lists-fuzz.c', 'main.c',
  'random-chains.c', 'soak.c', 'spy.c', 'steady-state.c', 'trial.c', 'usage.c')
stress_deps = [plugin_core_dep, support_dep]

if have_cuda
  spin_fatbin = custom_target(input: 'spin.cu', output: 'spin.fatbin',
    depfile: 'spin.d', command: fatbin_command)
  stress_sources += custom_target(input: spin_fatbin, output: 'spin-fatbin.c', capture: true,
    command: embed_command + ['stress_spin_fatbin'])
  stress_sources += files('branches.c', 'busy-gpu.c', 'faults.c', 'head-start.c', 'routes.c',
    'track-cost.c', 'warp-cost.c', 'zones-cost.c')
  stress_deps += [shadow_dep, declare_dependency(link_args: '-Wl,--wrap=cf_device_enter')]
endif

stress = executable('stress', stress_sources, dependencies: stress_deps)

everywhere = ['caps-changes', 'random-chains', 'soak', 'steady-state']
huge = ['huge-frame', 'largest-frame-filtered', 'largest-frame-measured']
faults = ['faults-elements', 'faults-foreign-memory', 'faults-own-pool', 'faults-routes']
faults += ['faults-scopes', 'faults-source']
faults += gst_cuda_dep.found() ? ['faults-cuda-memory'] : []
on_any_driver = everywhere + faults + ['branches', 'full-gpu', 'head-start', 'routes',
  'track-cost', 'unloadable-kernels', 'warp-cost', 'zones-cost']
stress_tests = {
  'cpu': ('cpu' in usual_targets ? everywhere : []) + huge + ['gain-map-fuzz',
    'hostile-gain-maps', 'cube-fuzz', 'lists-fuzz', 'oversized-caps'],
  'cuda': have_cuda ? on_any_driver + huge + ['busy-gpu'] : everywhere,
  'fake': on_any_driver + ['oversized-caps'],
}

counts = not sanitized ? {} : {'caps-changes': 2, 'faults-elements': 100, 'lists-fuzz': 1000,
  'random-chains': 60, 'soak': 600}
large_tests = huge + ['faults-own-pool', 'faults-routes', 'soak']
foreach target, setup : targets
  foreach name : stress_tests[target]
    sample = name in counts ? ['--count=@0@'.format(counts[name])] : []
    # A GPU is slow to start on, so there the faults are a sample.
    sample += target == 'cuda' and name in faults ? ['--seconds=8'] : []
    test('@0@ (@1@)'.format(name, target), stress, args: [setup['backend'], name] + sample,
      is_parallel: target != 'cuda' or name not in ['busy-gpu', 'full-gpu'],
      suite: ['stress', target] + (name in large_tests ? ['large'] : []),
      kwargs: setup['test'])
  endforeach
endforeach
