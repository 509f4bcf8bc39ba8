workload_sources = files('picture.c', 'report.c', 'workload.c')
foreach operation : operations
  workload_sources += files('ops' / operation + '.c')
endforeach
workload_dep = declare_dependency(dependencies: support_dep,
  link_with: static_library('workload', workload_sources, dependencies: support_dep))
run_on_cpu = executable('run-on-cpu', 'run-on-cpu.c', dependencies: workload_dep)

# A distribution's OpenCV belongs to its own Python.
opencv_python = find_program('/usr/bin/python3', 'python3')
versus_opencv = meson.current_source_dir() / 'versus_opencv.py'
test('opencv', opencv_python, args: [versus_opencv, 'results', run_on_cpu],
  suite: 'ops', timeout: 300)
benchmark('cpu', opencv_python,
  args: [versus_opencv, 'speed', run_on_cpu, '--json', meson.current_build_dir() / 'cpu.json'],
  verbose: true, timeout: 300)
benchmark('cpu-pipelines', find_program('versus_gstreamer.py'),
  args: ['--json', meson.current_build_dir() / 'cpu-pipelines.json'],
  env: test_env, depends: plugin, verbose: true, timeout: 600)
benchmark('lists', executable('bench-lists', 'bench-lists.c', dependencies: workload_dep),
  env: test_env, depends: plugin, verbose: true, timeout: 120)

if have_cuda
  npp_prefix = get_option('npp_prefix') == '' ? cuda_prefix : get_option('npp_prefix')
  npp_args = npp_prefix == '/usr' ? [] : ['-isystem' + npp_prefix / 'include']
  have_npp = cc.has_header('npp.h', args: npp_args, dependencies: cuda_headers_dep)
  npp_deps = []
  foreach name : ['nppc', 'nppial', 'nppicc', 'nppidei', 'nppif', 'nppig', 'nppim', 'nppist']
    npp_deps += cc.find_library(name, dirs: [npp_prefix / 'lib64', npp_prefix / 'lib'],
      required: get_option('npp_prefix') != '')
    have_npp = have_npp and npp_deps[-1].found()
  endforeach
  npp_dep = not have_npp ? [] : declare_dependency(sources: ['npp-calls.c', 'peer-npp.c'],
    compile_args: npp_args + ['-DHAVE_NPP'], dependencies: npp_deps)

  words_fatbin = custom_target(input: 'words.cu', output: 'words.fatbin',
    depfile: 'words.d', command: fatbin_command)
  words_source = custom_target(input: words_fatbin, output: 'words-fatbin.c', capture: true,
    command: embed_command + ['words_fatbin'])

  benchmark('kernels',
    executable('bench-kernels', 'bench-kernels.c', 'rows.c', 'timing.c', 'verify.c',
      words_source, dependencies: [workload_dep, npp_dep]),
    args: ['--json', meson.current_build_dir() / 'kernels.json'], verbose: true, timeout: 1800)
endif
if gst_cuda_dep.found()
  subdir('pipelines')
endif
