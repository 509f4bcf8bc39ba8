live_overlay = executable('live-overlay', 'live-overlay.c',
  dependencies: [gst_dep, gst_video_dep])

shared_context = executable('shared-context', 'shared-context.c',
  c_args: gst_cuda_dep.found() ? ['-DHAVE_GST_CUDA'] : [],
  dependencies: [gst_dep, dependency('gstreamer-app-1.0', version: gst_version),
    gst_cuda_dep.found() ? [gst_cuda_dep, cuda_headers_dep] : []])
