# The suites find these beside themselves. The stand-in's suffix keeps it out of
# registries that scan the build tree.
child_programs = [
  executable('probe', 'child/probe.c', sanitizer_sources, include_directories: root_include,
    dependencies: [gst_dep, dependency('dl')]),
  shared_module('standin', 'child/standin.c', name_prefix: '', name_suffix: 'module',
    dependencies: gst_dep),
]

# Each element has a suite of its name. These run everywhere but where stated.
suites = elements + ['alarms', 'auto-range', 'backend', 'box-zones', 'buffers', 'colorimetry',
  'compositions', 'conversion', 'events', 'fields', 'framing', 'gain-map', 'geometry', 'jobs',
  'known-answers', 'layouts', 'match-estimates', 'minmax-reports', 'minmax-tensors',
  'motion-scenes', 'moved-metas', 'negotiation', 'neighbours', 'properties', 'registry', 'threads',
  'zones']
suites += have_cuda ? ['cuda-memory', 'device-access', 'nvcodec'] : []
only_on = {'cuda-memory': ['cuda', 'fake'], 'device-access': ['cuda', 'fake'],
  'nvcodec': ['cuda'], 'registry': ['cpu', 'cuda'], 'threads': ['cpu']}

foreach name : suites
  program = executable(name, 'main.c', name + '.c', link_depends: child_programs,
    dependencies: [support_dep, gst_analytics_dep, gst_base_dep, gst_controller_dep, json_dep])
  foreach target : only_on.get(name, targets.keys())
    test('@0@ (@1@)'.format(name, target), program, args: targets[target]['backend'],
      suite: ['elements', target], kwargs: targets[target]['test'])
  endforeach
endforeach
