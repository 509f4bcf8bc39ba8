kernel_sources += files('distance-cpu.c', 'distance.c')
cuda_host_sources += files('distance-cuda.c')
cuda_device_sources += {'distance': files('distance.cu')}
