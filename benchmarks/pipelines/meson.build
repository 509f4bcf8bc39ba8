race_dep = declare_dependency(dependencies: [plugin_core_dep, workload_dep],
  link_with: static_library('race', 'camera.c', 'race.c', dependencies: [plugin_core_dep, workload_dep]))

# benchmarks/jobs.py runs this.
executable('bench-job', 'bench-job.c', dependencies: race_dep)

benchmark('pipelines',
  executable('bench-pipelines', 'bench-pipelines.c', 'table.c', dependencies: race_dep),
  args: ['--json', meson.current_build_dir() / 'pipelines.json'],
  env: test_env, depends: plugin, verbose: true, timeout: 600)
