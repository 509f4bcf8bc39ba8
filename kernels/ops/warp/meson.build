kernel_sources += files('map.c')
