kernel_sources += files('scale-cpu.c', 'scale.c')
cuda_host_sources += files('parts.c', 'scale-cuda.c')
cuda_device_sources += {'scale': files('scale.cu')}
