gst_app_dep = dependency('gstreamer-app-1.0', version: gst_version)
gst_check_dep = dependency('gstreamer-check-1.0', version: gst_version)
gst_controller_dep = dependency('gstreamer-controller-1.0', version: gst_version)

test_env = environment({
  'GST_PLUGIN_PATH': meson.project_build_root() / 'gst',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
})

# The sanitizers are several times slower, so they get fewer random cases.
sanitized = get_option('b_sanitize') != 'none'

# Where a suite can run: the back end to ask for, and the arguments of test().
targets = {}
foreach backend : ['cpu', 'cuda']
  targets += {backend: {'backend': backend,
    'test': {'env': test_env, 'depends': plugin, 'timeout': 600}}}
endforeach

subdir('reference')
subdir('support')
if have_cuda
  subdir('fake-driver')
endif
# The fake driver runs the CPU back end too, so the slow builds need not repeat it.
usual_targets = sanitized and have_cuda ? ['fake'] : targets.keys()
subdir('ops')
subdir('elements')
subdir('stress')
subdir('examples')
subdir('python')
subdir('sources')
subdir('setup')

test('layers', find_program('check_layers.py'), args: meson.project_source_root())
if get_option('default_library') != 'static'
  test('exports', find_program('check_exports.py'), args: [find_program('nm').full_path(), plugin])
endif
