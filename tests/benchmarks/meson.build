report_dep = declare_dependency(
  link_with: static_library('report', 'report.c',
    include_directories: root_include, dependencies: [glib_dep, libm_dep]),
  include_directories: root_include,
  dependencies: [glib_dep, libm_dep])

job_deps = [reference_dep, report_dep, target_dep]
cpu_job = executable('cpu-job', 'cpu-job.c', 'jobs.c', dependencies: job_deps)

# A distribution's OpenCV belongs to its own Python.
opencv_python = find_program('/usr/bin/python3', 'python3')
versus_opencv = meson.current_source_dir() / 'versus_opencv.py'
test('opencv', opencv_python, args: [versus_opencv, 'results', cpu_job],
  suite: 'kernels', timeout: 300)
benchmark('cpu', opencv_python,
  args: [versus_opencv, 'speed', cpu_job, '--json', meson.current_build_dir() / 'cpu.json'],
  verbose: true, timeout: 300)

if have_cuda
  npp_prefix = get_option('npp_prefix') == '' ? cuda_prefix : get_option('npp_prefix')
  npp_args = npp_prefix == '/usr' ? [] : ['-isystem' + npp_prefix / 'include']
  have_npp = cc.has_header('npp.h', args: npp_args, dependencies: cuda_headers_dep)
  npp_deps = []
  foreach name : ['nppc', 'nppial', 'nppicc', 'nppif', 'nppig', 'nppist']
    npp_deps += cc.find_library(name, dirs: [npp_prefix / 'lib64', npp_prefix / 'lib'],
      required: get_option('npp_prefix') != '')
    have_npp = have_npp and npp_deps[-1].found()
  endforeach
  npp_dep = not have_npp ? [] : declare_dependency(sources: 'peer-npp.c',
    compile_args: npp_args + ['-DHAVE_NPP'], dependencies: npp_deps)

  words_fatbin = custom_target(input: 'words.cu', output: 'words.fatbin',
    depfile: 'words.d', command: fatbin_command)
  words_source = custom_target(input: words_fatbin, output: 'words-fatbin.c', capture: true,
    command: embed_command + ['words_fatbin'])

  benchmark('kernels',
    executable('bench-kernels', 'bench-kernels.c', 'card.c', 'jobs.c', 'rows.c', 'verify.c',
      words_source, dependencies: [job_deps, npp_dep]),
    args: ['--json', meson.current_build_dir() / 'kernels.json'], verbose: true, timeout: 1800)
endif

subdir('pipelines')
