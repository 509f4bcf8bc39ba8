stress_sources = files('chain.c', 'clip.c', 'gain-map-fuzz.c', 'launch.c', 'limits.c',
  'main.c', 'random-chains.c', 'restart.c', 'rig.c', 'soak.c', 'source.c',
  'steady-state.c', 'usage.c')
stress_deps = [plugin_core_dep, reference_dep]

if have_cuda
  spin_fatbin = custom_target(input: 'spin.cu', output: 'spin.fatbin',
    depfile: 'spin.d', command: fatbin_command)
  stress_sources += custom_target(input: spin_fatbin, output: 'spin-fatbin.c', capture: true,
    command: embed_command + ['stress_spin_fatbin'])
  stress_sources += files('branches.c', 'busy-card.c', 'card.c', 'faults.c', 'spy.c')
  stress_deps += [gst_app_dep, gst_cuda_dep]
else
  stress_sources += files('no-card.c')
endif

stress_lib = static_library('stress', stress_sources, dependencies: stress_deps)
stress = executable('stress', link_whole: stress_lib, dependencies: stress_deps)

on_every_backend = ['caps-changes', 'instances', 'random-chains', 'restart', 'soak',
  'steady-state']
on_any_driver = ['branches', 'full-card', 'unloadable-kernels']
faults = ['faults-cuda-memory', 'faults-foreign-memory', 'faults-own-pool']

foreach name : on_every_backend + ['gain-map-fuzz', 'hostile-gain-maps', 'huge-frame',
    'oversized-caps']
  test(name + ' (cpu)', stress, args: ['cpu', name], suite: ['stress', 'cpu'],
    env: test_env, timeout: 300)
endforeach

if not have_cuda
  subdir_done()
endif

# A card is slow to start on, so there the faults are a sample.
foreach name : on_every_backend + faults + on_any_driver + ['busy-card', 'huge-frame']
  test(name + ' (cuda)', stress,
    args: ['cuda', name] + (name in faults ? ['--seconds=8'] : []),
    suite: ['stress', 'cuda'], env: test_env, timeout: 300,
    is_parallel: name not in ['busy-card', 'full-card'])
endforeach

# The suite "simulated" tests how the plugin uses the driver. It tests neither
# kernels nor the order of streams.
subdir('simulated')

simulated_stress = executable('stress-simulated', link_whole: stress_lib,
  dependencies: [simulated_dep, stress_deps])

foreach name : on_every_backend + faults + on_any_driver
  test(name + ' (simulated driver)', simulated_stress, args: ['cuda', name],
    suite: 'simulated', env: simulated_env, timeout: 300)
endforeach

foreach name, program : check_programs
  test(name + ' (simulated driver)', program, args: 'cuda', suite: 'simulated',
    env: simulated_env, depends: simulated_plugin, timeout: 300)
endforeach
