# The tests of the operations need only this much of the plugin.
format_dep = declare_dependency(
  link_with: static_library('cfformat', 'engine/gstcfformat.c', 'engine/gstcftensorinfo.c',
    gnu_symbol_visibility: 'hidden',
    dependencies: [kernels_dep, gst_video_dep]),
  dependencies: [kernels_dep, gst_video_dep])

plugin_sources = files(
  'analysis/gstcfalarms.c',
  'analysis/gstcfbloblist.c',
  'analysis/gstcfentries.c',
  'analysis/gstcflog.c',
  'analysis/gstcforigin.c',
  'analysis/gstcfreport.c',
  'analysis/gstcfzones.c',
  'base/gstcfanalyser.c',
  'base/gstcfbackend.c',
  'base/gstcffilter-allocation.c',
  'base/gstcffilter-caps.c',
  'base/gstcffilter-frames.c',
  'base/gstcffilter-negotiation.c',
  'base/gstcffilter-pads.c',
  'base/gstcffilter-process.c',
  'base/gstcffilter.c',
  'base/gstcfrange.c',
  'base/gstcfsettings.c',
  'cpu/gstcfcpuengine.c',
  'drawing/gstcfatlas.c',
  'drawing/gstcfcanvas.c',
  'drawing/gstcfcompositions.c',
  'drawing/gstcffont.c',
  'drawing/gstcfmarks.c',
  'drawing/gstcfmatches.c',
  'drawing/gstcfpanels.c',
  'drawing/gstcfreadings.c',
  'drawing/gstcfzonemarks.c',
  'elements/gstcfautorange.c',
  'elements/gstcfedgecolor.c',
  'elements/gstcfgainmap.c',
  'elements/gstcfgeometry.c',
  'elements/gstcfmask.c',
  'elements/gstcfmovemeta.c',
  'elements/gstcfstatsfields.c',
  'engine/gstcfbuffer.c',
  'engine/gstcfnearest.c',
  'gstcfplugin.c',
)
foreach element : elements
  plugin_sources += files('elements/gstcf@0@.c'.format(element))
endforeach
plugin_deps = [format_dep, gst_base_dep, gst_analytics_dep, json_dep, pango_dep]

if have_cuda
  plugin_sources += files(
    'cuda/gstcfaccess.c',
    'cuda/gstcfbranch.c',
    'cuda/gstcfcontext.c',
    'cuda/gstcfcudaengine.c',
    'cuda/gstcfdiscovery.c',
    'cuda/gstcfframe-kernels.c',
    'cuda/gstcfframe-transfers.c',
    'cuda/gstcfframe.c',
    'cuda/gstcfheld.c',
    'cuda/gstcfinterop.c',
    'cuda/gstcfmemory.c',
    'cuda/gstcfowner.c',
    'cuda/gstcfpin.c',
    'cuda/gstcfpool.c',
    'cuda/gstcfroute.c',
    'cuda/gstcfupload.c',
  )
  plugin_deps += gst_cuda_dep
endif

# Tests link this to reach the plugin's insides, such as the driver's table.
plugin_core_lib = static_library('cfcore', plugin_sources,
  gnu_symbol_visibility: 'hidden',
  dependencies: plugin_deps)
plugin_core_dep = declare_dependency(link_with: plugin_core_lib, dependencies: plugin_deps)

plugin = library('gstcudafilters',
  objects: plugin_core_lib.extract_all_objects(recursive: false),
  dependencies: plugin_deps,
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0')
install_headers('../include/gstcudafilters.h')
meson.override_dependency('gstcudafilters',
  declare_dependency(link_with: plugin, include_directories: '../include',
    dependencies: [gst_dep, gst_video_dep]))
