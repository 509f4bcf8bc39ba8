project('gst-cudafilters', 'c',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

# Each operation, with the elements that are built on it. The plugin, the tests
# and the benchmarks all follow this list; docs/architecture.md says which files
# they then look for.
operations = {
  'annotate': [],
  'blobs': ['blobs'],
  'box': ['box'],
  'canny': ['canny'],
  'convert': [],
  'distance': ['distance'],
  'draw': ['overlay'],
  'edges': ['sobel'],
  'fill': [],
  'gaussian': [],
  'gray': ['gray'],
  'match': ['match'],
  'median': [],
  'morphology': [],
  'motion': ['motion'],
  'scale': ['rescale'],
  'stats': ['minmax'],
  'tensor': ['tensor'],
  'tensorstats': [],
}

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DGST_USE_UNSTABLE_API',
  '-Wno-unused-parameter', '-Wno-missing-field-initializers', language: 'c')

gst_version = '>= 1.22'
advice = 'On Debian, run: sudo apt install pkgconf libgstreamer1.0-dev ' \
  + 'libgstreamer-plugins-base1.0-dev libjson-glib-dev libpango1.0-dev'
glib_dep = dependency('glib-2.0', version: '>= 2.72', not_found_message: advice)
gmodule_dep = dependency('gmodule-no-export-2.0')
gst_dep = dependency('gstreamer-1.0', version: gst_version, not_found_message: advice)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_version)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version,
  not_found_message: advice)
gst_analytics_dep = dependency('gstreamer-analytics-1.0', required: false)
json_dep = dependency('json-glib-1.0', not_found_message: advice)
pango_dep = dependency('pangocairo', required: get_option('pango'))
libm_dep = cc.find_library('m')

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
gst_cuda_dep = dependency('gstreamer-cuda-1.0', version: gst_version,
  required: get_option('cuda'))
have_cuda = nvcc.found() and gst_cuda_dep.found()
if not have_cuda and not get_option('cuda').disabled()
  warning('@0@ was not found: building the CPU back end only.'.format(
    nvcc.found() ? 'gstreamer-cuda-1.0' : 'nvcc'))
endif

elements = []
foreach _, names : operations
  elements += names
endforeach

# Those that put out video, and so can follow each other in the shared tests.
filters = []
foreach name : elements
  filters += name == 'tensor' ? [] : name
endforeach

config = configuration_data()
config.set('CF_FOR_EACH_OPERATION(X)', 'X (@0@)'.format(') X ('.join(operations.keys())))
config.set('CF_FOR_EACH_ELEMENT(X)', 'X (@0@)'.format(') X ('.join(elements)))
config.set('CF_FOR_EACH_FILTER(X)', 'X (@0@)'.format(') X ('.join(filters)))
config.set_quoted('PACKAGE', meson.project_name())
config.set_quoted('VERSION', meson.project_version())
config.set('HAVE_ANALYTICS', gst_analytics_dep.found())
config.set('HAVE_CUDA', have_cuda)
config.set('HAVE_PANGO', pango_dep.found())
config.set('REGISTER_CUDASCALE', get_option('cudascale'))
configure_file(output: 'config.h', configuration: config)
root_include = include_directories('.')

subdir('kernels')
subdir('gst')
subdir('python')
if get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
  subdir('examples')
endif
if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
  subdir('benchmarks')
endif

summary({
  'GStreamer': gst_dep.version(),
  'Back ends': have_cuda ? 'CUDA and CPU' : 'CPU only',
  'Text in overlays': pango_dep.found(),
  'Python package': have_python,
})
