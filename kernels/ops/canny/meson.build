kernel_sources += files('peaks-cpu.c', 'smooth-cpu.c')
