kernel_sources += files(
  'bands-cpu.c',
  'halve-cpu.c',
  'levels-cpu.c',
  'reorder-cpu.c',
  'scale-cpu.c',
  'scale.c',
)
cuda_host_sources += files('parts.c', 'scale-cuda.c')
cuda_device_sources += {'scale': files('scale.cu')}
