kernel_sources += files('box-cpu.c', 'box.c')
cuda_host_sources += files('box-cuda.c')
cuda_device_sources += {'box': files('box.cu')}
