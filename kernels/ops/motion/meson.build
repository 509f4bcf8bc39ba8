kernel_sources += files('areas.c', 'confirm.c', 'objects.c')
