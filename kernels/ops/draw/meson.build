kernel_sources += files('draw-cpu.c', 'draw.c')
cuda_host_sources += files('draw-cuda.c')
cuda_device_sources += {'draw': files('draw.cu')}
