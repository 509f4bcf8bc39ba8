benchmark('pipelines',
  executable('bench-pipelines', 'bench-pipelines.c', 'camera.c', 'race.c', 'table.c',
    dependencies: [plugin_core_dep, workload_dep]),
  args: ['--json', meson.current_build_dir() / 'pipelines.json'],
  env: test_env, depends: plugin, verbose: true, timeout: 600)
