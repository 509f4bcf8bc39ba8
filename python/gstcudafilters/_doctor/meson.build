foreach name : ['__init__.py', 'finding.py', 'gpu.py', 'gstreamer.py', 'media.py']
  python_package += fs.copyfile(name,
    install_dir: package_dir / '_doctor', kwargs: package_install)
endforeach
