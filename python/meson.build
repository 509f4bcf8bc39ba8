wants_python = get_option('python').disable_auto_if(meson.is_subproject())
python = import('python').find_installation(pure: false, required: wants_python)
have_python = wants_python.require(
  python.found() and python.language_version().version_compare('>= 3.10'),
  error_message: 'the package needs Python 3.10 or later').allowed()

if have_python
  python_dep = python.dependency(required: false, include_type: 'system')
  have_python = wants_python.require(
    python_dep.found() and cc.has_header('Python.h', dependencies: python_dep),
    error_message: 'Python.h is missing. On Debian, run: sudo apt install python3-dev'
  ).allowed()
endif

if have_python
  native_sources = files('native/array.c', 'native/capsule.c', 'native/feeder.c',
    'native/gate.c', 'native/loan-host.c', 'native/metas.c', 'native/module-feeder.c',
    'native/module-reader.c', 'native/module.c', 'native/pipeline.c', 'native/reader.c',
    'native/selection.c', 'native/source.c', 'native/threads.c')
  native_deps = [python_dep, gmodule_dep, gst_video_dep, libm_dep]
  if have_cuda
    native_sources += files('native/driver.c', 'native/loan-gpu.c')
    native_deps += [cuda_headers_dep, gst_cuda_dep]
  endif
  subdir('gstcudafilters')
endif
