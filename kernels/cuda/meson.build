nvcc = find_program(nvcc_path)
cuda_prefix = fs.parent(fs.parent(nvcc.full_path()))
bin2c = find_program(cuda_prefix / 'bin/bin2c', 'bin2c')

# Only the headers: the driver is loaded at run time. nvcc knows where its own
# are, and names no folder if they are the system's.
nvcc_plan = run_command(nvcc, '--dryrun', '-E', '-x', 'cu', '/dev/null', check: true)
nvcc_includes = nvcc_plan.stderr().split('INCLUDES="-I')
cuda_headers_dep = declare_dependency(compile_args: nvcc_includes.length() > 1 ?
  ['-isystem' + nvcc_includes[1].split('"')[0]] : [])
config.set('HAVE_NVTX', cc.has_header('nvtx3/nvToolsExt.h', dependencies: cuda_headers_dep))

# Orin (87) and Thor (101 in CUDA 12, then 110) run no other GPU's machine code.
gpu_archs = get_option('gpu_archs')
if gpu_archs == []
  gpu_archs = ['75', '80', '86', '90', '100', '120']
  gpu_archs += host_machine.cpu_family() == 'aarch64' ? ['87', '101', '110'] : []
endif

known_archs = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
gencode = []
foreach arch : gpu_archs
  if 'sm_' + arch not in known_archs
    message('This nvcc does not know sm_@0@; such a GPU compiles the PTX.'.format(arch))
    continue
  endif
  code = gencode == [] ? '[sm_@0@,compute_@0@]' : 'sm_@0@'
  gencode += ('-gencode=arch=compute_@0@,code=' + code).format(arch)
endforeach
if gencode == []
  gencode = ['-gencode=arch=compute_75,code=compute_75']
endif

nvcc_command = [nvcc, '-std=c++17', '--fmad=false',
  get_option('werror') ? ['-Werror=all-warnings'] : [],
  '-I' + meson.project_source_root(), '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@']
fatbin_command = nvcc_command + ['--fatbin', '-Xfatbin=-compress-all', gencode]
# The array's name follows.
embed_command = [bin2c, '--const', '--type', 'longlong', '@INPUT@', '--name']

fatbins = {}
fatbin_sources = []
foreach name, source : cuda_device_sources
  fatbin = custom_target(input: source, output: name + '.fatbin', depfile: name + '.d',
    command: fatbin_command)
  fatbins += {name: fatbin}
  fatbin_sources += custom_target(input: fatbin, output: name + '-fatbin.c', capture: true,
    command: embed_command + ['cf_@0@_fatbin'.format(name)])
endforeach
