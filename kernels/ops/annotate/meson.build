kernel_sources += files('annotate-cpu.c', 'annotate.c')
cuda_host_sources += files('annotate-cuda.c')
cuda_device_sources += {'annotate': files('annotate.cu')}
