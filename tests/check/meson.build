check_deps = [gst_app_dep, gst_check_dep, reference_dep]
if have_cuda
  check_deps += [cuda_headers_dep, gst_cuda_dep, kernels_dep]
endif

check_support_dep = declare_dependency(
  link_with: static_library('checksupport',
    'support/bus.c', 'support/child.c', 'support/model.c', 'support/pictures.c',
    'support/rig.c', 'support/runner.c', 'support/watch.c',
    dependencies: check_deps),
  dependencies: check_deps)

# The suites find these beside themselves. The stand-in's suffix keeps it out of
# registries that scan the build tree.
child_programs = [
  executable('probe', 'child/probe.c', dependencies: [gst_dep, dependency('dl')]),
  shared_module('standin', 'child/standin.c', name_prefix: '', name_suffix: 'module',
    dependencies: gst_dep),
]

on_both_backends = ['auto-range', 'backend', 'box', 'buffers', 'colorimetry', 'events',
  'gain-map', 'geometry', 'gray', 'jobs', 'layouts', 'minmax', 'minmax-reports', 'neighbours',
  'properties',
  'registry', 'scale', 'sobel']
on_cuda_only = have_cuda ? ['cuda-memory', 'nvcodec'] : []

# The suites that any implementation of the driver can run. Each takes the back
# end, cpu or cuda, as its argument.
check_programs = {}

foreach name : on_both_backends + on_cuda_only
  program = executable(name, name + '.c', link_depends: child_programs,
    dependencies: [check_support_dep, gst_controller_dep])
  if name not in ['nvcodec', 'registry']
    check_programs += {name: program}
  endif

  foreach backend : name in on_cuda_only ? ['cuda'] : ['cpu', 'cuda']
    test('@0@ (@1@)'.format(name, backend), program, args: backend,
      suite: ['check', backend], env: test_env, depends: plugin, timeout: 300)
  endforeach
endforeach
