kernel_sources += files('convert-cpu.c', 'convert.c', 'move-cpu.c', 'move.c',
  'to-pairs-cpu.c', 'to-rgb-cpu.c')
cuda_host_sources += files('convert-cuda.c')
cuda_device_sources += {'convert': files('convert.cu'), 'convert_runs': files('runs.cu')}
