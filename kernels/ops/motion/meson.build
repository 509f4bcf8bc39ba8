kernel_sources += files('areas.c', 'motion-cpu.c', 'motion.c', 'things.c')
cuda_host_sources += files('motion-cuda.c')
cuda_device_sources += {'motion': files('motion.cu')}
