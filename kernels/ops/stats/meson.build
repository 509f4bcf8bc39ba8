kernel_sources += files('stats-cpu.c', 'stats.c')
cuda_host_sources += files('stats-cuda.c')
cuda_device_sources += {'stats': files('stats.cu')}
