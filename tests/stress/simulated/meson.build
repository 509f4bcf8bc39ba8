simulated_driver = shared_library('cuda',
  'card.c', 'memory.c', 'objects.c', 'unsupported.c',
  soversion: '1',
  dependencies: [glib_dep, cuda_headers_dep])

simulated_dep = declare_dependency(
  sources: files('operations.c'),
  link_with: simulated_driver,
  dependencies: kernels_dep)

subdir('plugin')

# GStreamer's "bad" plugins do not load: nvcodec would use the
# simulated driver for more than it can do.
simulated_env = test_env
simulated_env.set('GST_CUDAFILTERS_BACKEND', 'cuda')
simulated_env.set('GST_PLUGIN_LOADING_WHITELIST',
  'gstreamer:gst-plugins-base:gst-plugins-good:gst-plugins-ugly:gst-libav:' +
  meson.project_name())
simulated_env.set('GST_PLUGIN_PATH', meson.current_build_dir() / 'plugin')
simulated_env.set('GST_REGISTRY', meson.current_build_dir() / 'registry.bin')
simulated_env.prepend('LD_LIBRARY_PATH', meson.current_build_dir())
