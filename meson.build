project('gst-cudafilters', 'c',
  version: '1.0.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

# The plugin, the tests and the benchmarks all follow these two lists.
# docs/architecture.md says which files they then look for.
operations = ['blobs', 'box', 'canny', 'clahe', 'convert', 'denoise', 'distance', 'draw', 'edges',
  'fill', 'gaussian', 'gray', 'match', 'median', 'morphology', 'motion', 'pixelate', 'scopes',
  'stats', 'tensor', 'tensorstats', 'tone', 'warp']
# Each filter or analyser is listed with its further files in gst/elements.
element_files = {
  'blobs': ['gstcfblobfields.c', 'gstcfblobmarks.c'],
  'box': ['gstcfmask.c'],
  'canny': [],
  'denoise': [],
  'distance': [],
  'gray': [],
  'match': ['gstcfmatchmarks.c'],
  'minmax': ['gstcfhistogram.c', 'gstcfstatsfields.c', 'gstcfstatsmarks.c'],
  'motion': [],
  'overlay': ['gstcfoverlaysources.c'],
  'rescale': ['gstcfautorange.c', 'gstcflevels.c', 'gstcfmovemeta.c', 'gstcfpixelmap.c'],
  'sobel': [],
  'tensor': [],
  'tone': ['gstcfcube.c'],
  'track': ['gstcfcounter.c', 'gstcfcourse.c', 'gstcftracker.c', 'gstcftrackfields.c',
    'gstcftrackmarks.c'],
  'warp': ['gstcfintrinsics.c', 'gstcfstabilizer.c', 'gstcfview.c'],
}
elements = element_files.keys()

fs = import('fs')
cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DGST_USE_UNSTABLE_API',
  '-Wno-unused-parameter', '-Wno-missing-field-initializers', language: 'c')

gst_version = '>= 1.20'
advice = 'On Debian, run: sudo apt install pkgconf libgstreamer1.0-dev ' \
  + 'libgstreamer-plugins-base1.0-dev libpango1.0-dev libyaml-dev'
glib_dep = dependency('glib-2.0', version: '>= 2.72', not_found_message: advice)
gmodule_dep = dependency('gmodule-no-export-2.0')
gst_dep = dependency('gstreamer-1.0', version: gst_version, not_found_message: advice)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_version)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version,
  not_found_message: advice)
gst_analytics_dep = dependency('gstreamer-analytics-1.0', required: false)
gst_codecparsers_dep = dependency('gstreamer-codecparsers-1.0', required: false)
pango_dep = dependency('pangocairo', required: get_option('pango'))
yaml_dep = dependency('yaml-0.1', not_found_message: advice)
libm_dep = cc.find_library('m')

have_cuda = false
if get_option('cuda').allowed()
  if get_option('install_nvcc')
    message('Looking for an nvcc. If there is none, about 100 MB are downloaded from PyPI.')
  endif
  nvcc_path = run_command(import('python').find_installation(), files('scripts/find_nvcc.py'),
    meson.current_build_dir(), '--nvcc=' + get_option('nvcc'),
    get_option('install_nvcc') ? ['--install'] : [], check: true).stdout().strip()
  nvcc_advice = meson.current_build_dir() / 'nvcc-advice.txt'
  if fs.exists(nvcc_advice)
    warning(run_command('cat', nvcc_advice, check: true).stdout().strip())
  endif
  have_cuda = get_option('cuda').require(nvcc_path != '', error_message: 'no nvcc works').allowed()
endif
gst_cuda_dep = dependency('gstreamer-cuda-1.0', version: '>= 1.22',
  required: get_option('nvcodec').require(have_cuda, error_message: 'it needs nvcc'))

# Those that put out video, and so can follow each other in the shared tests.
filters = []
foreach name : elements
  filters += name == 'tensor' ? [] : name
endforeach

config = configuration_data()
config.set('CF_FOR_EACH_OPERATION(X)', 'X (@0@)'.format(') X ('.join(operations)))
config.set('CF_FOR_EACH_ELEMENT(X)', 'X (@0@)'.format(') X ('.join(elements)))
config.set('CF_FOR_EACH_FILTER(X)', 'X (@0@)'.format(') X ('.join(filters)))
config.set_quoted('PACKAGE', meson.project_name())
config.set_quoted('VERSION', meson.project_version())
config.set('HAVE_ANALYTICS', gst_analytics_dep.found())
config.set('HAVE_CODECPARSERS', gst_codecparsers_dep.found())
config.set('HAVE_CUDA', have_cuda)
config.set('HAVE_GST_CUDA', gst_cuda_dep.found())
config.set('HAVE_PANGO', pango_dep.found())
config.set('REGISTER_CUDASCALE', get_option('cudascale'))
root_include = include_directories('.')

subdir('kernels')
configure_file(output: 'config.h', configuration: config)
subdir('gst')
subdir('python')
if get_option('examples').disable_auto_if(meson.is_subproject()).allowed()
  subdir('examples')
endif
json_dep = dependency('json-glib-1.0',
  required: get_option('tests').disable_auto_if(meson.is_subproject()))
if json_dep.found()
  subdir('tests')
  subdir('benchmarks')
endif

summary({
  'GStreamer': gst_dep.version(),
  'Back ends': have_cuda ? 'CPU, and CUDA by ' + nvcc_path : 'CPU only',
  'Shares CUDAMemory': gst_cuda_dep.found(),
  'Smooth text in overlays': pango_dep.found(),
  'Python package': have_python,
})
