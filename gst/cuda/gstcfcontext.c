/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfcontext.h"

#include "gst/engine/gstcfformat.h"

#define KEY "cudafilters-context"

/* Weak references are told before the CUDA context is destroyed. */
static void
context_free (gpointer data, GObject *cuda)
{
  GstCfContext *context = data;

  if (gst_cuda_context_push (context->cuda)) {
    g_clear_pointer (&context->downloads, cf_stream_free);
    g_clear_pointer (&context->device, cf_device_free);
    gst_cuda_context_pop (NULL);
  }
  g_free (context);
}

static GstCfContext *
context_new (GstCudaContext *cuda, GError **error)
{
  CUcontext handle = gst_cuda_context_get_handle (cuda);

  if (!CF_CUDA (error, cuCtxPushCurrent, handle))
    return NULL;

  GstCfContext *context = g_new0 (GstCfContext, 1);
  context->cuda = cuda;
  context->device = cf_device_new (handle, error);
  if (context->device)
    context->downloads = cf_stream_new (context->device, NULL, error);
  cf_device_leave ();

  if (!context->downloads) {
    context_free (context, NULL);
    return NULL;
  }

  gst_cuda_memory_init_once ();
  g_object_set_data (G_OBJECT (cuda), KEY, context);
  g_object_weak_ref (G_OBJECT (cuda), context_free, context);
  return context;
}

GstCfContext *
gst_cf_context_get (GstCudaContext *cuda, GError **error)
{
  static GMutex lock;

  g_mutex_lock (&lock);
  GstCfContext *context = g_object_get_data (G_OBJECT (cuda), KEY);
  if (!context)
    context = context_new (cuda, error);
  g_mutex_unlock (&lock);

  return context ? gst_cf_context_ref (context) : NULL;
}

GstCfContext *
gst_cf_context_ref (GstCfContext *context)
{
  gst_object_ref (context->cuda);
  return context;
}

void
gst_cf_context_unref (GstCfContext *context)
{
  gst_object_unref (context->cuda);
}

GstCudaMemory *
gst_cf_buffer_peek_cuda_memory (GstBuffer *buffer)
{
  if (gst_buffer_n_memory (buffer) != 1)
    return NULL;

  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  return gst_is_cuda_memory (memory) ? GST_CUDA_MEMORY_CAST (memory) : NULL;
}

gboolean
gst_cf_mapping_open_cuda (GstCfMapping *mapping, GstBuffer *buffer,
    const GstVideoInfo *info, GstMapFlags flags, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  const GstVideoInfo *own = &GST_CUDA_MEMORY_CAST (memory)->info;
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  /* One map for all planes: a frame takes the host only microseconds. */
  if (!gst_memory_map (memory, &mapping->whole, flags | GST_MAP_CUDA)) {
    mapping->whole.memory = NULL;
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
        "The frame's CUDAMemory cannot be mapped");
    return FALSE;
  }

  /* Without a video meta, only the memory knows its pitch. */
  gboolean own_fits = own->finfo == info->finfo && own->width >= info->width &&
      own->height >= info->height && mapping->whole.size >= own->size;
  const GstVideoInfo *layout = own_fits ? own : info;
  const gsize *offset = meta ? meta->offset : layout->offset;
  const gint *stride = meta ? meta->stride : layout->stride;

  gst_cf_image_init (&mapping->image, info, NULL);
  for (int i = 0; i < mapping->image.format.n_planes; i++)
    mapping->image.plane[i] =
        (CfPlane){ mapping->whole.data + offset[i], stride[i] };
  return TRUE;
}
