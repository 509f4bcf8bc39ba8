# The driver learns of the kernels from their PTX for the oldest GPU.
kernel_files = []
foreach name, source : cuda_device_sources
  kernel_files += [fatbins[name], custom_target(input: source, output: name + '.ptx',
    depfile: name + '.d', command: nvcc_command + ['--ptx', '-arch=compute_75'])]
endforeach
kernel_list = custom_target(input: kernel_files, output: 'kernels.inc', capture: true,
  command: [find_program('list_kernels.py'), '@INPUT@'])

fake_driver = shared_library('cuda', kernel_list,
  'accesses.c', 'identity.c', 'launches.c', 'memory.c', 'objects.c', 'order.c', 'unsupported.c',
  soversion: '1', include_directories: root_include,
  dependencies: [glib_dep, cuda_headers_dep])

shadow_dep = declare_dependency(sources: files('shadow.c'), dependencies: kernels_dep,
  link_args: '-Wl,--wrap=cf_backend_run,--wrap=cf_backend_collect,--wrap=cf_backend_reset'
    + ',--wrap=cf_backend_move_lasting_tasks')
subdir('plugin')

# GStreamer's "bad" plugins do not load: nvcodec would use the fake driver for
# more than it can do.
fake_env = environment({
  'GST_CUDAFILTERS_BACKEND': 'cuda',
  'GST_PLUGIN_LOADING_WHITELIST':
    'gstreamer:gst-plugins-base:gst-plugins-good:gst-plugins-ugly:gst-libav:' + meson.project_name(),
  'GST_PLUGIN_PATH': meson.current_build_dir() / 'plugin',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
})
fake_env.prepend('LD_LIBRARY_PATH', meson.current_build_dir())
targets += {'fake': {'backend': 'cuda',
  'test': {'env': fake_env, 'depends': [fake_driver, fake_plugin], 'timeout': 600}}}

test('self-test (fake)', executable('self-test', 'self-test.c', dependencies: support_dep),
  suite: 'fake', kwargs: targets['fake']['test'])
