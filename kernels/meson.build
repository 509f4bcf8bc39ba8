kernel_sources = files('core/backend.c', 'core/footprint.c', 'core/image.c',
  'core/operation.c', 'core/threads.c',
  'pixel/band-cpu.c', 'pixel/color.c', 'pixel/filter-cpu.c', 'pixel/filter-set.c', 'pixel/filter.c',
  'pixel/gaussian-cpu.c', 'pixel/gaussian.c', 'pixel/move-cpu.c', 'pixel/paint-cpu.c',
  'pixel/paint.c', 'pixel/packing.c', 'pixel/palette.c', 'pixel/reader-cpu.c', 'pixel/reader.c',
  'pixel/row.c', 'pixel/view.c', 'pixel/writer-cpu.c', 'pixel/writer.c')
kernel_deps = [glib_dep, libm_dep]

# Each operation adds to these. A .cu file becomes the array cf_NAME_fatbin.
cuda_host_sources = files('cuda/device.c', 'cuda/driver.c', 'cuda/stream.c', 'cuda/table.c',
  'pixel/copy-cuda.c')
cuda_device_sources = {'copy': files('pixel/copy.cu'), 'probe': files('cuda/probe.cu')}
foreach operation, _ : operations
  subdir('ops' / operation)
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

kernels_dep = declare_dependency(link_with: kernels_lib,
  include_directories: root_include,
  dependencies: kernel_deps)
