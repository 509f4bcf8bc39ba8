kernel_sources += files('tensorstats-cpu.c', 'tensorstats.c')
cuda_host_sources += files('tensorstats-cuda.c')
cuda_device_sources += {'tensorstats': files('tensorstats.cu')}
