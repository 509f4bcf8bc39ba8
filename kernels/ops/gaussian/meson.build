kernel_sources += files('gaussian-cpu.c', 'gaussian.c')
cuda_host_sources += files('gaussian-cuda.c')
cuda_device_sources += {'gaussian': files('gaussian.cu')}
