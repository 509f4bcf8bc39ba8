gst_rtsp_server_dep = dependency('gstreamer-rtsp-server-1.0', required: false)

# The tests find these in this folder of the build.
source_peers = [
  executable('player', 'player.c', sanitizer_sources, dependencies: [gst_dep, json_dep]),
  shared_module('mock-camera', 'mock-camera.c', name_prefix: '', name_suffix: 'module',
    override_options: 'b_sanitize=none', dependencies: [glib_dep, dependency('dl')]),
]
if gst_rtsp_server_dep.found()
  source_peers += executable('rtsp-server', 'rtsp-server.c',
    override_options: 'b_sanitize=none', dependencies: gst_rtsp_server_dep)
endif

foreach name : ['files', 'cameras', 'streams', 'losses', 'recordings', 'jobs', 'reconnections',
    'day']
  foreach target : name == 'cameras' ? usual_targets : ['cpu', 'cuda']
    where = targets[target]['test']
    test('source-@0@ (@1@)'.format(name, target), system_python,
      args: ['-B', meson.current_source_dir() / 'test_@0@.py'.format(name), target,
        meson.project_build_root()],
      suite: ['sources', target] + (name in ['reconnections', 'day'] ? ['large'] : []),
      env: where['env'], timeout: 600, priority: name in ['losses', 'reconnections'] ? 1 : 0,
      depends: [where['depends'], source_peers])
  endforeach
endforeach
