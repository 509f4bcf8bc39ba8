reference_sources = files('common.c', 'foreground.c', 'picture.c', 'resample.c')
foreach operation : operations
  reference_sources += files(operation + '.c')
endforeach

reference_dep = declare_dependency(
  link_with: static_library('reference', reference_sources,
    override_options: get_option('optimization') == '2' ? ['optimization=3'] : [],
    include_directories: root_include, dependencies: [gst_video_dep, libm_dep]),
  include_directories: root_include,
  dependencies: [gst_video_dep, libm_dep])
