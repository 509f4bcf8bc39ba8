kernel_sources += files('edges-cpu.c', 'edges.c')
cuda_host_sources += files('edges-cuda.c')
cuda_device_sources += {'edges_direct': files('direct.cu'), 'edges_tiled': files('tiled.cu')}
