/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cpu/gstcfcpuengine.h"
#include "gst/engine/gstcfbuffer.h"

typedef struct {
  GstCfEngine base;
  GstBufferPool *sides; /* It is made for the first side image. */
} CpuEngine;

static void
cpu_free (GstCfEngine *engine)
{
  GstBufferPool *sides = ((CpuEngine *) engine)->sides;

  if (sides) {
    gst_buffer_pool_set_active (sides, FALSE);
    gst_object_unref (sides);
  }
  cf_cpu_backend_free (engine->backend);
  g_free (engine);
}

static gboolean
cpu_configure (GstCfEngine *engine, gboolean same_size, GError **error)
{
  CfBackend *old = engine->backend;

  engine->backend = cf_cpu_backend_new ();
  if (same_size)
    cf_backend_move_lasting_tasks (old, engine->backend);
  cf_cpu_backend_free (old);
  return TRUE;
}

static GstBufferPool *
cpu_propose_pool (GstCfEngine *engine, GstCaps *caps)
{
  return gst_cf_caps_have_cuda_memory (caps) ? NULL
                                             : gst_video_buffer_pool_new ();
}

static GstBufferPool *
cpu_decide_pool (GstCfEngine *engine, GstCaps *caps, GstBufferPool *offered)
{
  return engine->links->out_tensor.rank ? gst_buffer_pool_new ()
                                        : gst_video_buffer_pool_new ();
}

/* Row padding can end up in files, so it is zeroed as on the CUDA back end. */
static void
clear_when_new (GstBuffer *buffer)
{
  GQuark cleared = g_quark_from_static_string ("cudafilters-cleared");
  GstMiniObject *memory = GST_MINI_OBJECT (gst_buffer_peek_memory (buffer, 0));

  if (!gst_mini_object_get_qdata (memory, cleared)) {
    gst_buffer_memset (buffer, 0, 0, gst_buffer_get_size (buffer));
    gst_mini_object_set_qdata (memory, cleared, memory, NULL);
  }
}

static gboolean
cpu_run (GstCfEngine *engine, GstBuffer *inbuf, GstBuffer *outbuf,
    GstCfProcessFunc process, GError **error)
{
  const GstCfLinks *links = engine->links;
  g_auto (GstCfMapping) in = { 0 }, out = { 0 };

  if (!gst_cf_mapping_open (&in, inbuf, &links->in_info, GST_MAP_READ, error))
    return FALSE;

  if (outbuf) {
    clear_when_new (outbuf);
    if (!gst_cf_mapping_open (
            &out, outbuf, &links->out_info, GST_MAP_WRITE, error))
      return FALSE;
  }
  return process (
      engine->element, &in.image, outbuf ? &out.image : NULL, error);
}

static gboolean
cpu_call (GstCfEngine *engine, const CfCall *call, GError **error)
{
  return cf_backend_run (engine->backend, call, error);
}

static gboolean
cpu_copy (
    GstCfEngine *engine, const CfImage *from, const CfImage *to, GError **error)
{
  return cf_backend_copy_image (engine->backend, from, to, error);
}

static GstBuffer *
acquire_side (CpuEngine *self, gsize size, GError **error)
{
  GstBuffer *side = NULL;

  if (!self->sides) {
    self->sides = gst_buffer_pool_new ();

    GstStructure *config = gst_buffer_pool_get_config (self->sides);
    gst_buffer_pool_config_set_params (config, NULL, size, 0, 0);
    if (gst_buffer_pool_set_config (self->sides, config))
      gst_buffer_pool_set_active (self->sides, TRUE);
  }
  if (gst_buffer_pool_acquire_buffer (self->sides, &side, NULL) == GST_FLOW_OK)
    clear_when_new (side);
  else
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
        "There is no memory for the results");
  return side;
}

static GstBuffer *
cpu_call_into_side (
    GstCfEngine *engine, CfCall call, int n_rows, GError **error)
{
  GstVideoInfo info = gst_cf_side_info ();
  g_autoptr (GstBuffer) side =
      acquire_side ((CpuEngine *) engine, info.size, error);
  g_auto (GstCfMapping) mapping = { 0 };

  if (!side ||
      !gst_cf_mapping_open (&mapping, side, &info, GST_MAP_WRITE, error))
    return NULL;
  mapping.image.height = n_rows;
  call.out = &mapping.image;
  return cpu_call (engine, &call, error) ? g_steal_pointer (&side) : NULL;
}

static gboolean
cpu_call_with_side (
    GstCfEngine *engine, CfCall call, GstBuffer *side, GError **error)
{
  GstVideoInfo info = gst_cf_side_info ();
  g_auto (GstCfMapping) mapping = { 0 };

  call.side = &mapping.image;
  return gst_cf_mapping_open (&mapping, side, &info, GST_MAP_READ, error) &&
      cpu_call (engine, &call, error);
}

static gboolean
cpu_can_pass_through (GstCfEngine *engine, GstBuffer *inbuf)
{
  return engine->links->peer_reads_video_meta ||
      gst_cf_buffer_has_default_layout (inbuf, &engine->links->in_info);
}

GstCfEngine *
gst_cf_cpu_engine_new (GstElement *element, const GstCfLinks *links)
{
  static const GstCfEngineFuncs funcs = {
    .free = cpu_free,
    .configure = cpu_configure,
    .propose_pool = cpu_propose_pool,
    .decide_pool = cpu_decide_pool,
    .run = cpu_run,
    .call = cpu_call,
    .copy = cpu_copy,
    .call_into_side = cpu_call_into_side,
    .call_with_side = cpu_call_with_side,
    .can_pass_through = cpu_can_pass_through,
  };
  CpuEngine engine = { { &funcs, element, links, cf_cpu_backend_new () } };

  return g_memdup2 (&engine, sizeof engine);
}
