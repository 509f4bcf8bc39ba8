support_sources = files('bus.c', 'gpu.c', 'case.c', 'child.c', 'footage.c', 'frame.c',
  'matching.c', 'model.c', 'motion.c', 'pictures.c', 'rig.c', 'runner.c', 'scenes.c', 'source.c',
  'walkers.c', 'watch.c')
foreach element : elements
  support_sources += files('../models' / element + '.c')
endforeach

sanitizer_sources = []
foreach sanitizer, source : {'address': 'glib-leaks.c', 'thread': 'hidden-order.c'}
  sanitizer_sources += get_option('b_sanitize').contains(sanitizer) ? files(source) : []
endforeach

support_deps = [format_dep, gmodule_dep, gst_app_dep, gst_check_dep, gst_cuda_dep,
  reference_dep]
support_dep = declare_dependency(dependencies: support_deps,
  sources: sanitizer_sources,
  link_with: static_library('support', support_sources, dependencies: support_deps))
