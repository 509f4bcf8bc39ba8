cuda_device_sources += {'edges_direct': files('direct.cu'), 'edges_tiled': files('tiled.cu')}
