kernel_sources += files('3x3-cpu.c')
