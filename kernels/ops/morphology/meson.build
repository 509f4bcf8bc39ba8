kernel_sources += files('morphology-cpu.c', 'morphology.c')
cuda_host_sources += files('morphology-cuda.c')
cuda_device_sources += {'morphology': files('morphology.cu')}
