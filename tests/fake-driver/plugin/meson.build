# In a folder of its own, because GStreamer opens every library on its path.
fake_plugin = shared_module('gstcudafilters',
  link_whole: plugin_core_lib, dependencies: [shadow_dep, plugin_core_dep])
