# The tests of the operations need only this much of the plugin.
format_dep = declare_dependency(
  link_with: static_library('cfformat', 'engine/gstcfformat.c', 'engine/gstcftensorinfo.c',
    gnu_symbol_visibility: 'hidden',
    dependencies: [kernels_dep, gst_video_dep]),
  dependencies: [kernels_dep, gst_video_dep])

plugin_sources = files(
  'analysis/gstcfalarms.c',
  'analysis/gstcfbacklog.c',
  'analysis/gstcfbloblist.c',
  'analysis/gstcfentries.c',
  'analysis/gstcffields.c',
  'analysis/gstcfjson.c',
  'analysis/gstcflabels.c',
  'analysis/gstcflist.c',
  'analysis/gstcflog.c',
  'analysis/gstcfmasked.c',
  'analysis/gstcfnotifier.c',
  'analysis/gstcforigin.c',
  'analysis/gstcfregions.c',
  'analysis/gstcfreport.c',
  'analysis/gstcfsignal.c',
  'analysis/gstcftransform.c',
  'analysis/gstcfvalues.c',
  'analysis/gstcfzonearea.c',
  'analysis/gstcfzones.c',
  'base/gstcfanalyser-settings.c',
  'base/gstcfanalyser.c',
  'base/gstcfbackend.c',
  'base/gstcfchoice.c',
  'base/gstcfclock.c',
  'base/gstcffilter-allocation.c',
  'base/gstcffilter-frames.c',
  'base/gstcffilter-headstart.c',
  'base/gstcffilter-negotiation.c',
  'base/gstcffilter-process.c',
  'base/gstcffilter-state.c',
  'base/gstcffilter.c',
  'base/gstcfgeometry.c',
  'base/gstcflinks.c',
  'base/gstcfoffer.c',
  'base/gstcfoutput.c',
  'base/gstcfparams.c',
  'base/gstcfsettings.c',
  'base/gstcfupstream.c',
  'base/gstcfvideocrop.c',
  'cpu/gstcfcpuengine.c',
  'drawing/gstcfatlas.c',
  'drawing/gstcfcanvas.c',
  'drawing/gstcfcharts.c',
  'drawing/gstcfcompositions.c',
  'drawing/gstcfdotfont.c',
  'drawing/gstcffont.c',
  'drawing/gstcfink.c',
  'drawing/gstcfpanels.c',
  'drawing/gstcfreadings.c',
  'drawing/gstcfregionmarks.c',
  'drawing/gstcfscopemarks.c',
  'drawing/gstcftrend.c',
  'drawing/gstcfzonemarks.c',
  'elements/gstcffile.c',
  'elements/gstcfsrc.c',
  'engine/gstcfbuffer.c',
  'engine/gstcfcolorimetry.c',
  'engine/gstcfnearest.c',
  'gstcfplugin.c',
  'source/gstcfcamera.c',
  'source/gstcfcameramode.c',
  'source/gstcfcolortags.c',
  'source/gstcfconnection.c',
  'source/gstcfdecoder.c',
  'source/gstcfdemuxer.c',
  'source/gstcfdownstream.c',
  'source/gstcfending.c',
  'source/gstcfextent.c',
  'source/gstcfjitterbuffer.c',
  'source/gstcflocation.c',
  'source/gstcfpng.c',
  'source/gstcfsps.c',
  'source/gstcfsupervisor.c',
  'source/gstcftimeline.c',
)
foreach element, further_files : element_files
  foreach name : ['gstcf@0@.c'.format(element)] + further_files
    plugin_sources += files('elements' / name)
  endforeach
endforeach
plugin_deps = [format_dep, gst_base_dep, gst_analytics_dep, gst_codecparsers_dep, pango_dep,
  yaml_dep]

if have_cuda
  plugin_sources += files(
    'cuda/gstcfaccess.c',
    'cuda/gstcfbranch.c',
    'cuda/gstcfcontext.c',
    'cuda/gstcfcudaengine.c',
    'cuda/gstcfframe-kernels.c',
    'cuda/gstcfframe-transfers.c',
    'cuda/gstcfframe.c',
    'cuda/gstcfheld.c',
    'cuda/gstcfmemory.c',
    'cuda/gstcfowner.c',
    'cuda/gstcfpin.c',
    'cuda/gstcfpool.c',
    'cuda/gstcfroute.c',
    'cuda/gstcfside.c',
    'cuda/gstcfupload.c',
  )
endif
if gst_cuda_dep.found()
  plugin_sources += files('cuda/gstcfinterop-memory.c', 'cuda/gstcfinterop.c')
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
import('pkgconfig').generate(name: 'gstcudafilters', requires: 'gstreamer-video-1.0',
  description: 'Device pointers of the frames and tensors of the cudafilters plugin',
  subdirs: '.', install_dir: get_option('libdir') / 'pkgconfig')
meson.override_dependency('gstcudafilters',
  declare_dependency(link_with: plugin, include_directories: '../include',
    dependencies: [gst_dep, gst_video_dep]))
