kernel_sources += files('color.c', 'foreground-cpu.c', 'shape-cpu.c', 'shape.c')
cuda_host_sources += files('foreground-cuda.c', 'shape-cuda.c')
cuda_device_sources += {'foreground': files('foreground.cu'), 'shape': files('shape.cu')}
