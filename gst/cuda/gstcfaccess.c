/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfaccess.h"

#include "gst/cuda/gstcfmemory.h"
#include "include/gstcudafilters.h"

/* An element that crops in place leaves a buffer that is a part of a frame. */
static GstCfFrame *
find_whole_frame (GstBuffer *buffer, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  GstCfFrame *frame = gst_cf_memory_get_frame (memory);

  if (memory->offset == 0 &&
      gst_cf_buffer_has_default_planes (buffer, &frame->layout->host))
    return frame;
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
      "The buffer holds only a part of a frame on the card");
  return NULL;
}

static gboolean
describe (GstBuffer *buffer, GstCudaFiltersFrame *description)
{
  const GstCfFrame *frame = find_whole_frame (buffer, NULL);
  guint device;

  if (!frame)
    return FALSE;

  const GstCfContext *context = frame->layout->context;
  const GstVideoInfo *info = &frame->layout->device;
  g_object_get (context->cuda, "cuda-device-id", &device, NULL);
  *description = (GstCudaFiltersFrame){ context->device->context, device,
    GST_VIDEO_INFO_FORMAT (info), info->width, info->height };
  for (guint i = 0; i < info->finfo->n_planes; i++)
    description->pitch[i] = info->stride[i];
  return TRUE;
}

static gboolean
begin_read (GstBuffer *buffer, CUstream stream,
    GstCudaFiltersFrame *description, GError **error)
{
  GstCfFrame *frame = find_whole_frame (buffer, error);

  if (!frame || !cf_device_enter (frame->layout->context->device, error))
    return FALSE;

  const guint8 *data = gst_cf_frame_begin_foreign_read (frame, stream, error);
  cf_device_leave ();
  if (!data)
    return FALSE;

  const GstVideoInfo *info = &frame->layout->device;
  describe (buffer, description);
  for (guint i = 0; i < info->finfo->n_planes; i++)
    description->data[i] = data + info->offset[i];
  return TRUE;
}

static gboolean
end_read (GstBuffer *buffer, CUstream stream, GError **error)
{
  GstCfFrame *frame = find_whole_frame (buffer, error);

  if (!frame || !cf_device_enter (frame->layout->context->device, error))
    return FALSE;

  gboolean ended = gst_cf_frame_end_foreign_read (frame, stream, error);
  cf_device_leave ();
  return ended;
}

void
gst_cf_access_offer (GstAllocator *allocator)
{
  static const GstCudaFiltersAccess access = { describe, begin_read, end_read };

  g_object_set_data (
      G_OBJECT (allocator), GST_CUDAFILTERS_ACCESS_KEY, (gpointer) &access);
}
