kernel_sources += files('fill-cpu.c', 'fill.c')
cuda_host_sources += files('fill-cuda.c')
cuda_device_sources += {'fill': files('fill.cu')}
