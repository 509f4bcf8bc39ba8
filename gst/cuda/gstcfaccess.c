/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfaccess.h"

#include "gst/cuda/gstcfmemory.h"
#include "include/gstcudafilters.h"

/* An element that crops in place leaves a buffer that describes only a part of
 * the frame. Such a buffer is refused. */
static GstCfFrame *
find_whole_frame (GstBuffer *buffer, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  GstCfFrame *frame = gst_cf_memory_get_frame (memory);

  if (memory->offset == 0 &&
      gst_cf_buffer_has_default_planes (buffer, &frame->layout->host))
    return frame;
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
      "The buffer holds only a part of a frame on the GPU");
  return NULL;
}

/* Fills as much of @to as the application's version of the header has. */
static void
fill (
    const GstCfFrameLayout *layout, const guint8 *data, GstCudaFiltersFrame *to)
{
  const GstVideoInfo *info = &layout->device;
  const GstCfTensorInfo *tensor = &layout->tensor;
  GstCudaFiltersFrame all = { MIN (to->size, sizeof all),
    layout->context->device->context, layout->context->device_id };

  for (guint i = 0; i < info->finfo->n_planes; i++) {
    all.data[i] = data ? data + info->offset[i] : NULL;
    all.pitch[i] = tensor->rank ? 0 : info->stride[i];
  }
  if (tensor->rank) {
    all.tensor_type = gst_cf_tensor_type_name (tensor->type);
    all.n_dimensions = tensor->rank;
    memcpy (all.dimensions, tensor->dimensions, sizeof all.dimensions);
    all.tensor_bytes = info->width;
  } else {
    all.format = GST_VIDEO_INFO_FORMAT (info);
    all.width = info->width;
    all.height = info->height;
  }
  memcpy (to, &all, all.size);
}

static gboolean
describe (GstBuffer *buffer, GstCudaFiltersFrame *description)
{
  const GstCfFrame *frame = find_whole_frame (buffer, NULL);

  if (frame)
    fill (frame->layout, NULL, description);
  return frame != NULL;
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
  if (data)
    fill (frame->layout, data, description);
  return data != NULL;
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

static gboolean
begin_write (GstBuffer *buffer, CUstream stream,
    GstCudaFiltersFrame *description, GError **error)
{
  GstCfFrame *frame = find_whole_frame (buffer, error);

  if (frame &&
      (frame->source || !gst_buffer_is_writable (buffer) ||
          !gst_buffer_is_all_memory_writable (buffer))) {
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE,
        "The buffer cannot be written, because others share it or its memory");
    return FALSE;
  }
  if (!frame || !cf_device_enter (frame->layout->context->device, error))
    return FALSE;

  const guint8 *data = gst_cf_frame_begin_foreign_write (frame, stream, error);
  cf_device_leave ();
  if (data)
    fill (frame->layout, data, description);
  return data != NULL;
}

static gboolean
end_write (GstBuffer *buffer, CUstream stream, GError **error)
{
  if (!end_read (buffer, stream, error))
    return FALSE;
  gst_cf_frame_device_changed (find_whole_frame (buffer, NULL));
  return TRUE;
}

void
gst_cf_access_offer (GstAllocator *allocator)
{
  static const GstCudaFiltersAccess access = { sizeof access, describe,
    begin_read, end_read, begin_write, end_write };

  g_object_set_data (
      G_OBJECT (allocator), GST_CUDAFILTERS_ACCESS_KEY, (gpointer) &access);
}
