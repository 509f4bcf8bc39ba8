kernel_sources += files('survey-cpu.c')
