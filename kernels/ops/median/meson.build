kernel_sources += files('median-cpu.c', 'median.c')
cuda_host_sources += files('median-cuda.c')
cuda_device_sources += {'median': files('median.cu')}
