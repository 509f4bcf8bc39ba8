kernel_sources += files('curves.c', 'lut.c')
