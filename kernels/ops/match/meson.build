kernel_sources += files('corners-cpu.c', 'estimate.c', 'pattern.c')
