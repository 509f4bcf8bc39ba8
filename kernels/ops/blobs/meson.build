kernel_sources += files('blobs-cpu.c', 'blobs.c')
cuda_host_sources += files('blobs-cuda.c')
cuda_device_sources += {'blobs': files('blobs.cu')}
