# The suites find these beside themselves. The stand-in's suffix keeps it out of
# registries that scan the build tree.
child_programs = [
  executable('probe', 'child/probe.c', sanitizer_sources, include_directories: root_include,
    dependencies: [gst_dep, dependency('dl')]),
  shared_module('standin', 'child/standin.c', name_prefix: '', name_suffix: 'module',
    dependencies: gst_dep),
]

# Each element has a suite of its name. These run everywhere but where stated.
suites = elements + ['alarms', 'auto-range', 'backend', 'backlog', 'box-regions', 'box-zones',
  'buffers', 'colorimetry', 'compositions', 'conversion', 'events', 'false-color',
  'framing', 'gain-map', 'geometry',
  'interlaced', 'jobs', 'known-answers', 'layouts', 'logs', 'match-estimates', 'minmax-reports',
  'minmax-tensors', 'mistakes', 'motion-scenes', 'moved-metas', 'negotiation', 'neighbours',
  'properties', 'registry', 'threads', 'time', 'track-counts', 'track-scenes', 'unattended',
  'warp-calibrations', 'warp-shake', 'zones']
suites += ['overlay-options', 'scopes']
suites += have_cuda ? ['device-access'] : []
suites += gst_cuda_dep.found() ? ['cuda-memory', 'nvcodec', 'two-devices'] : []
only_on = {'backlog': ['cpu'], 'cuda-memory': ['cuda', 'fake'], 'device-access': ['cuda', 'fake'],
  'logs': ['cpu'], 'nvcodec': ['cuda'], 'registry': ['cpu', 'cuda'], 'threads': ['cpu'],
  'time': ['cpu'], 'track-counts': ['cpu', 'cuda'], 'track-scenes': ['cpu', 'cuda'],
  'two-devices': ['fake'], 'warp-calibrations': ['cpu']}

foreach name : suites
  program = executable(name, 'main.c', name + '.c', link_depends: child_programs,
    dependencies: [support_dep, gst_analytics_dep, gst_base_dep, gst_controller_dep, json_dep])
  foreach target : only_on.get(name, usual_targets)
    test('@0@ (@1@)'.format(name, target), program, args: targets[target]['backend'],
      suite: ['elements', target], kwargs: targets[target]['test'])
  endforeach
endforeach
