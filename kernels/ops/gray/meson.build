kernel_sources += files('gray-cpu.c', 'gray.c')
cuda_host_sources += files('gray-cuda.c')
cuda_device_sources += {'gray': files('gray.cu')}
