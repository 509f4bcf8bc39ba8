kernel_sources += files('canny-cpu.c', 'canny.c', 'peaks-cpu.c', 'smooth-cpu.c')
cuda_host_sources += files('canny-cuda.c')
cuda_device_sources += {'canny': files('canny.cu')}
