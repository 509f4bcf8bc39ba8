kernel_sources += files('corners-cpu.c', 'estimate.c', 'match-cpu.c', 'match.c', 'pattern.c')
cuda_host_sources += files('match-cuda.c')
cuda_device_sources += {'match': files('match.cu')}
