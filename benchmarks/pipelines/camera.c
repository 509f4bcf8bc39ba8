/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/pipelines/camera.h"

#include "tests/support/gpu.h"

#include <gst/base/gstpushsrc.h>
#include <gst/cuda/gstcudabufferpool.h>

/* With this many frames, the next one is no longer in the CPU's cache. */
#define OWN_FRAMES 4

G_DECLARE_FINAL_TYPE (Camera, camera, BENCH, CAMERA, GstPushSrc)

struct _Camera {
  GstPushSrc parent;
  CameraKind kind;
  GstVideoInfo info;
  GstBuffer *frames[OWN_FRAMES];
  GstBufferPool *cuda_pool;
  guint64 count;
};

G_DEFINE_TYPE (Camera, camera, GST_TYPE_PUSH_SRC)

#define FILLED g_quark_from_static_string ("bench-camera-filled")

static gboolean
is_filled (GstBuffer *buffer)
{
  return gst_mini_object_get_qdata (GST_MINI_OBJECT (buffer), FILLED) != NULL;
}

/* Maps as a real source must, but writes only the first time. */
static void
touch (GstBuffer *buffer)
{
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_WRITE))
    g_error ("cannot map a source frame");

  if (!is_filled (buffer)) {
    guint64 state = g_random_int () | 1;

    for (gsize i = 0; i + sizeof state <= map.size; i += sizeof state) {
      state = state * 6364136223846793005u + 1442695040888963407u;
      memcpy (map.data + i, &state, sizeof state);
    }
    gst_mini_object_set_qdata (GST_MINI_OBJECT (buffer), FILLED, buffer, NULL);
  }
  gst_buffer_unmap (buffer, &map);
}

static GstBuffer *
wrap (GstBuffer *frame)
{
  GstMapInfo map;

  if (!gst_buffer_map (frame, &map, GST_MAP_READ))
    g_error ("cannot map a source frame");
  GstBuffer *buffer = gst_buffer_new_wrapped_full (0, map.data, map.size, 0,
      map.size, gst_buffer_ref (frame), (GDestroyNotify) gst_buffer_unref);
  gst_buffer_unmap (frame, &map);
  return buffer;
}

static GstFlowReturn
camera_create (GstPushSrc *push, GstBuffer **buffer)
{
  Camera *self = BENCH_CAMERA (push);
  GstBaseSrc *base = GST_BASE_SRC (push);
  GstBuffer *frame = self->frames[self->count++ % OWN_FRAMES];
  GstClockTime now = gst_util_get_timestamp ();

  if (self->kind == CAMERA_POOL) {
    GstFlowReturn flow =
        GST_BASE_SRC_GET_CLASS (base)->alloc (base, 0, self->info.size, buffer);
    if (flow != GST_FLOW_OK)
      return flow;
    touch (*buffer);
    now = gst_util_get_timestamp ();
  } else if (self->kind == CAMERA_CUDA) {
    GstFlowReturn flow =
        gst_buffer_pool_acquire_buffer (self->cuda_pool, buffer, NULL);
    if (flow != GST_FLOW_OK)
      return flow;
    if (!is_filled (*buffer))
      touch (*buffer);
  } else if (self->kind == CAMERA_WRAPPED) {
    *buffer = wrap (frame);
  } else {
    *buffer = gst_buffer_copy (frame);
  }

  GST_BUFFER_PTS (*buffer) = self->count * GST_MSECOND;
  GST_BUFFER_OFFSET (*buffer) = now;
  return GST_FLOW_OK;
}

static gboolean
camera_decide_allocation (GstBaseSrc *base, GstQuery *query)
{
  Camera *self = BENCH_CAMERA (base);

  while (self->kind != CAMERA_POOL && gst_query_get_n_allocation_pools (query))
    gst_query_remove_nth_allocation_pool (query, 0);
  if (self->kind == CAMERA_POOL && !gst_query_get_n_allocation_pools (query))
    gst_query_add_allocation_pool (query, NULL, self->info.size, 0, 0);
  return GST_BASE_SRC_CLASS (camera_parent_class)
      ->decide_allocation (base, query);
}

static GstCaps *
camera_get_caps (GstBaseSrc *base, GstCaps *filter)
{
  Camera *self = BENCH_CAMERA (base);
  GstCaps *caps = gst_video_info_to_caps (&self->info);

  if (self->kind == CAMERA_CUDA)
    gst_caps_set_features (caps, 0,
        gst_caps_features_new (GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY, NULL));
  return caps;
}

static GstBufferPool *
new_cuda_pool (Camera *self)
{
  GstBufferPool *pool = gpu_new_pool ();
  g_autoptr (GstCaps) caps = camera_get_caps (GST_BASE_SRC (self), NULL);
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, caps, self->info.size, 0, 0);
#if GST_CHECK_VERSION(1, 24, 0)
  /* The pool gets a stream, as those of nvcodec's decoders and cudaupload
   * do. */
  GstCudaStream *stream =
      gst_cuda_stream_new (GST_CUDA_CONTEXT (gpu_context ()));
  gst_buffer_pool_config_set_cuda_stream (config, stream);
  gst_clear_cuda_stream (&stream);
#endif
  if (!gst_buffer_pool_set_config (pool, config) ||
      !gst_buffer_pool_set_active (pool, TRUE))
    g_error ("cannot make a pool of CUDAMemory");
  return pool;
}

GstElement *
camera_new (CameraKind kind, const GstVideoInfo *info)
{
  Camera *self = g_object_new (camera_get_type (), NULL);

  self->kind = kind;
  self->info = *info;

  if (kind == CAMERA_CUDA)
    self->cuda_pool = new_cuda_pool (self);
  for (int i = 0; kind != CAMERA_POOL && kind != CAMERA_CUDA && i < OWN_FRAMES;
       i++) {
    self->frames[i] = gst_buffer_new_allocate (NULL, info->size, NULL);
    touch (self->frames[i]);
  }
  return GST_ELEMENT (self);
}

static void
camera_finalize (GObject *object)
{
  Camera *self = BENCH_CAMERA (object);

  for (int i = 0; i < OWN_FRAMES; i++)
    gst_clear_buffer (&self->frames[i]);
  if (self->cuda_pool)
    gst_buffer_pool_set_active (self->cuda_pool, FALSE);
  gst_clear_object (&self->cuda_pool);
  G_OBJECT_CLASS (camera_parent_class)->finalize (object);
}

static void
camera_init (Camera *self)
{
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}

static void
camera_class_init (CameraClass *klass)
{
  static GstStaticPadTemplate pad = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);

  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &pad);
  G_OBJECT_CLASS (klass)->finalize = camera_finalize;
  GST_BASE_SRC_CLASS (klass)->get_caps = camera_get_caps;
  GST_BASE_SRC_CLASS (klass)->decide_allocation = camera_decide_allocation;
  GST_PUSH_SRC_CLASS (klass)->create = camera_create;
}
