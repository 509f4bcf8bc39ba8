kernel_sources += files('box-cpu.c', 'box.c', 'window-cpu.c')
cuda_host_sources += files('box-cuda.c', 'window-cuda.c')
cuda_device_sources += {'box': files('box.cu'), 'regions': files('regions.cu')}
