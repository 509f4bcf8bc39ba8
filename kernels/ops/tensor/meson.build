kernel_sources += files('tensor-cpu.c', 'tensor.c')
cuda_host_sources += files('tensor-cuda.c')
cuda_device_sources += {'tensor': files('tensor.cu')}
