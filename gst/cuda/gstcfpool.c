/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfpool.h"

#include "gst/engine/gstcfformat.h"

G_DECLARE_FINAL_TYPE (GstCfPool, gst_cf_pool, GST, CF_POOL, GstBufferPool)

struct _GstCfPool {
  GstBufferPool parent;

  GstCfContext *context;
  GstCfOwner *owner;

  GstVideoInfo info;
  GstVideoAlignment alignment;
  GstAllocator *allocator;
};

#define gst_cf_pool_parent_class parent_class
G_DEFINE_TYPE (GstCfPool, gst_cf_pool, GST_TYPE_BUFFER_POOL)

static const gchar **
gst_cf_pool_get_options (GstBufferPool *pool)
{
  static const gchar *options[] = { GST_BUFFER_POOL_OPTION_VIDEO_META,
    GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT, NULL };

  return options;
}

/* libav decodes into a pool only if that pads the frames as it asks. */
static gboolean
apply_alignment (GstCfPool *self, GstStructure *config)
{
  gst_video_alignment_reset (&self->alignment);
  if (!gst_buffer_pool_config_has_option (
          config, GST_BUFFER_POOL_OPTION_VIDEO_META) ||
      !gst_buffer_pool_config_has_option (
          config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT))
    return TRUE;

  gst_buffer_pool_config_get_video_alignment (config, &self->alignment);
  if (!gst_video_info_align (&self->info, &self->alignment))
    return FALSE;
  gst_buffer_pool_config_set_video_alignment (config, &self->alignment);
  return TRUE;
}

static gboolean
gst_cf_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstCfPool *self = GST_CF_POOL (pool);
  GstCfTensorInfo tensor = { 0 };
  GstCaps *caps;
  guint size, min, max;

  if (!gst_buffer_pool_config_get_params (config, &caps, &size, &min, &max) ||
      !caps || !gst_cf_video_info_from_caps (&self->info, caps) ||
      !apply_alignment (self, config))
    return FALSE;

  if (gst_cf_video_info_is_tensor (&self->info))
    gst_cf_tensor_info_from_caps (&tensor, caps, NULL);

  /* A camera that pads its frames asks for more than the caps need. */
  self->info.size = MAX (self->info.size, size);

  gst_clear_object (&self->allocator);
  self->allocator =
      gst_cf_allocator_new (self->context, &self->info, &tensor, self->owner);

  gst_buffer_pool_config_set_params (config, caps, self->info.size, min, max);
  return GST_BUFFER_POOL_CLASS (parent_class)->set_config (pool, config);
}

static GstFlowReturn
gst_cf_pool_alloc_buffer (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstCfPool *self = GST_CF_POOL (pool);

  *buffer = gst_buffer_new ();
  gst_buffer_append_memory (
      *buffer, gst_cf_allocator_new_memory (self->allocator, NULL));
  gst_cf_buffer_add_default_layout (*buffer, &self->info);

  GstVideoMeta *meta = gst_buffer_get_video_meta (*buffer);
  if (meta)
    meta->alignment = self->alignment;
  return GST_FLOW_OK;
}

static GstFlowReturn
gst_cf_pool_acquire_buffer (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstFlowReturn flow = GST_BUFFER_POOL_CLASS (parent_class)
                           ->acquire_buffer (pool, buffer, params);

  /* Otherwise a map would download the old frame, only to overwrite it. */
  if (flow == GST_FLOW_OK)
    gst_cf_frame_forget (
        gst_cf_memory_get_frame (gst_buffer_peek_memory (*buffer, 0)));
  return flow;
}

GstBufferPool *
gst_cf_pool_new (GstCfContext *context, GstCfOwner *owner)
{
  GstCfPool *self = g_object_new (gst_cf_pool_get_type (), NULL);

  self->context = gst_cf_context_ref (context);
  self->owner = gst_cf_owner_ref (owner);
  return gst_object_ref_sink (self);
}

gboolean
gst_cf_pool_is_ours (GstBufferPool *pool, GstCfContext *context)
{
  return GST_IS_CF_POOL (pool) && GST_CF_POOL (pool)->context == context;
}

static void
gst_cf_pool_finalize (GObject *object)
{
  GstCfPool *self = GST_CF_POOL (object);

  gst_clear_object (&self->allocator);
  gst_cf_owner_unref (self->owner);
  gst_cf_context_unref (self->context);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_pool_init (GstCfPool *self)
{
}

static void
gst_cf_pool_class_init (GstCfPoolClass *klass)
{
  GstBufferPoolClass *pool_class = GST_BUFFER_POOL_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gst_cf_pool_finalize;
  pool_class->get_options = gst_cf_pool_get_options;
  pool_class->set_config = gst_cf_pool_set_config;
  pool_class->alloc_buffer = gst_cf_pool_alloc_buffer;
  pool_class->acquire_buffer = gst_cf_pool_acquire_buffer;
}
