kernel_sources = files('core/backend.c', 'core/footprint.c', 'core/image.c',
  'core/operation.c', 'core/threads.c',
  'pixel/band-cpu.c', 'pixel/color-writer-cpu.c', 'pixel/color-writer.c', 'pixel/color.c',
  'pixel/filter-cpu.c', 'pixel/filter-set.c', 'pixel/filter.c',
  'pixel/gaussian-cpu.c', 'pixel/gaussian.c', 'pixel/move-cpu.c', 'pixel/paint-cpu.c',
  'pixel/paint.c', 'pixel/packing.c', 'pixel/palette.c', 'pixel/reader-cpu.c', 'pixel/reader.c',
  'pixel/row.c', 'pixel/view.c', 'pixel/writer-cpu.c', 'pixel/writer.c',
  'window/plan.c', 'window/window-cpu.c')
kernel_deps = [glib_dep, libm_dep]

# Each operation adds to these. A .cu file becomes the array cf_NAME_fatbin.
cuda_host_sources = files('cuda/device.c', 'cuda/driver.c', 'cuda/stream.c', 'cuda/table.c',
  'window/window-cuda.c')
cuda_device_sources = {'probe': files('cuda/probe.cu'), 'regions': files('window/regions.cu')}
foreach operation : operations
  stem = 'ops' / operation / operation
  kernel_sources += files(stem + '.c', stem + '-cpu.c')
  cuda_host_sources += files(stem + '-cuda.c')
  if fs.exists(stem + '.cu')
    cuda_device_sources += {operation: files(stem + '.cu')}
  endif
  # Only an operation with further files has one.
  if fs.exists('ops' / operation / 'meson.build')
    subdir('ops' / operation)
  endif
endforeach

if have_cuda
  subdir('cuda')
  kernel_sources += cuda_host_sources + fatbin_sources
  kernel_deps += [gmodule_dep, cuda_headers_dep]
endif

# Neither compiler may fuse a multiply and an add by itself, or the back ends
# would round differently.
kernels_lib = static_library('cfkernels', kernel_sources,
  c_args: ['-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math'],
  override_options: get_option('optimization') == '2' ? ['optimization=3'] : [],
  gnu_symbol_visibility: 'hidden',
  include_directories: root_include,
  dependencies: kernel_deps)

# Clang would export the resolvers of the vectorised functions.
kernels_dep = declare_dependency(link_with: kernels_lib,
  link_args: cc.get_id() == 'clang' ? '-Wl,--exclude-libs,libcfkernels.a' : [],
  include_directories: root_include,
  dependencies: kernel_deps)
