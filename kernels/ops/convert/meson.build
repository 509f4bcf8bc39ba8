kernel_sources += files('move-cpu.c', 'move.c', 'to-pairs-cpu.c', 'to-rgb-cpu.c',
  'scale/bands-cpu.c', 'scale/halve-cpu.c', 'scale/levels-cpu.c', 'scale/plan.c',
  'scale/reorder-cpu.c', 'scale/rows-cpu.c', 'scale/shuffles-cpu.c', 'scale/words-cpu.c')
cuda_host_sources += files('maps-cuda.c', 'squares-cuda.c', 'move-cuda.c', 'scale/parts.c', 'scale/scale-cuda.c')
cuda_device_sources += {'convert_maps': files('maps.cu'), 'convert_runs': files('runs.cu'),
  'convert_squares': files('squares.cu'), 'scale': files('scale/scale.cu')}
