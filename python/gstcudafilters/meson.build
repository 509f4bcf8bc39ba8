# This folder of the build is a whole package, as it is in a wheel.
package_install = {'install': get_option('wheel'), 'install_tag': 'python-runtime'}
package_dir = python.get_install_dir() / 'gstcudafilters'

python_package = []
foreach name : ['__init__.py', '__main__.py', '_arrays.py', '_batch.py', '_boxes.py',
    '_encoder.py', '_fork.py', '_frame.py', '_geometry.py', '_native.pyi', '_plugin.py',
    '_reader.py', '_stream.py', '_writer.py', 'py.typed']
  python_package += fs.copyfile(name,
    install_dir: package_dir, kwargs: package_install)
endforeach
subdir('_doctor')

# pip hides the build's warnings, so `python -m gstcudafilters` shows this one.
if get_option('wheel') and get_option('cuda').allowed() and fs.exists(nvcc_advice)
  configure_file(input: nvcc_advice, output: '@PLAINNAME@', copy: true,
    install_dir: package_dir, kwargs: package_install)
endif

python_package += shared_module('gstcudafilters',
  objects: plugin_core_lib.extract_all_objects(recursive: false),
  dependencies: plugin_deps,
  install_dir: package_dir, kwargs: package_install)

# One binary serves Python 3.10 and all later versions.
python_package += shared_module('_native', native_sources,
  name_prefix: '', name_suffix: 'abi3.so',
  c_args: ['-DPy_LIMITED_API=0x030a0000', '-DPY_SSIZE_T_CLEAN'],
  gnu_symbol_visibility: 'hidden',
  include_directories: root_include,
  dependencies: native_deps,
  install_dir: package_dir, kwargs: package_install)
