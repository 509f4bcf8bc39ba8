/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file manages a frame's two sides, and the events that order their
 * use. */
#include "gst/cuda/gstcfframe-private.h"

#include "gst/engine/gstcfformat.h"
#include "kernels/device/units.h"

#define CACHE_LINE 128

void
gst_cf_frame_layout_init (
    GstCfFrameLayout *layout, GstCfContext *context, const GstVideoInfo *info)
{
  GstVideoInfo *device = &layout->device;
  gboolean aligned = TRUE;
  CfImage image;

  *layout = (GstCfFrameLayout){ context, *info, *info };

  /* With the same layout on both sides, a single copy transfers the frame. */
  for (guint i = 0; i < info->finfo->n_planes; i++)
    aligned &= (info->offset[i] | info->stride[i]) % VECTOR_BYTES == 0;
  if (aligned)
    return;

  gst_cf_image_init (&image, info, NULL);
  device->size = 0;
  for (int i = 0; i < image.format.n_planes; i++) {
    device->stride[i] = GST_ROUND_UP_N (info->stride[i], CACHE_LINE);
    device->offset[i] = device->size;
    device->size += (gsize) device->stride[i] * cf_image_rows (&image, i);
  }
}

void
gst_cf_frame_init (GstCfFrame *frame, GstCfFrameLayout *layout)
{
  *frame = (GstCfFrame){ .layout = layout };
  g_mutex_init (&frame->lock);
}

static void
finish_and_free (CUevent event)
{
  CF_CUDA (NULL, cuEventSynchronize, event);
  cf_event_free (event);
}

void
gst_cf_frame_clear (GstCfFrame *frame)
{
  g_clear_pointer (&frame->used, finish_and_free);
  g_clear_pointer (&frame->transferred, finish_and_free);
  if (frame->device)
    cf_driver_free (CF_MEMORY_DEVICE, frame->device);
  if (frame->host)
    cf_driver_free (CF_MEMORY_PINNED, frame->host);
  g_mutex_clear (&frame->lock);
}

void
gst_cf_frame_outdate_device (GstCfFrame *frame)
{
  frame->device_valid = frame->was_read_on_host = FALSE;
  frame->on_device = (GstCfCoverage){ 0 };
  frame->identity = 0;
}

guint
gst_cf_frame_identify (GstCfFrame *frame)
{
  static guint last;
  LOCK_UNTIL_RETURN (frame);

  if (!frame->identity)
    frame->identity = g_atomic_int_add (&last, 1) + 1;
  return frame->identity;
}

void
gst_cf_frame_forget (GstCfFrame *frame)
{
  LOCK_UNTIL_RETURN (frame);
  frame->host_valid = FALSE;
  frame->source_kind = GST_CF_SOURCE_UNSEEN;
  gst_cf_frame_outdate_device (frame);
}

void
gst_cf_frame_host_changed (GstCfFrame *frame)
{
  LOCK_UNTIL_RETURN (frame);
  gst_cf_frame_outdate_device (frame);
}

gboolean
gst_cf_frame_order_after_use (
    GstCfFrame *frame, CfStream *stream, GError **error)
{
  if (frame->ordered_stream != stream->serial &&
      !CF_CUDA (error, cuStreamWaitEvent, stream->handle, frame->used, 0))
    return FALSE;
  frame->ordered_stream = stream->serial;
  return TRUE;
}

gboolean
gst_cf_frame_record_use (GstCfFrame *frame, CfStream *stream, GError **error)
{
  return gst_cf_frame_order_after_use (frame, stream, error) &&
      CF_CUDA (error, cuEventRecord, frame->used, stream->handle);
}

gboolean
gst_cf_frame_record_transfer (
    GstCfFrame *frame, CfStream *stream, GstCfTransfer transfer, GError **error)
{
  if (!CF_CUDA (error, cuEventRecord, frame->transferred, stream->handle))
    return FALSE;
  /* An upload may follow a download that nobody has waited for yet. */
  frame->transfer = MAX (frame->transfer, transfer);
  frame->transfer_stream = stream->serial;
  return TRUE;
}

gboolean
gst_cf_frame_wait_for_transfer (GstCfFrame *frame, GError **error)
{
  if (frame->transfer != GST_CF_TRANSFER_NONE &&
      !cf_event_wait (frame->transferred, &frame->usual_wait, error))
    return FALSE;
  frame->transfer = GST_CF_TRANSFER_NONE;
  return TRUE;
}

gboolean
gst_cf_frame_ensure_host (GstCfFrame *frame, GError **error)
{
  if (!frame->host)
    frame->host = cf_stream_allocate (frame->layout->context->downloads,
        CF_MEMORY_PINNED, frame->layout->host.size, error);
  return frame->host != NULL;
}

gboolean
gst_cf_frame_ensure_device (GstCfFrame *frame, CfStream *stream, GError **error)
{
  if (frame->device)
    return TRUE;
  if (!cf_event_ensure (&frame->used, error) ||
      !cf_event_ensure (&frame->transferred, error))
    return FALSE;

  frame->device = cf_stream_allocate (
      stream, CF_MEMORY_DEVICE, frame->layout->device.size, error);
  return frame->device && gst_cf_frame_record_use (frame, stream, error);
}

gboolean
gst_cf_frame_claim (GstCfFrame *frame, CfStream *stream, GError **error)
{
  if (!gst_cf_frame_ensure_device (frame, stream, error))
    return FALSE;
  if (frame->transfer == GST_CF_TRANSFER_DOWNLOAD &&
      frame->transfer_stream != stream->serial &&
      !CF_CUDA (
          error, cuStreamWaitEvent, stream->handle, frame->transferred, 0))
    return FALSE;
  return gst_cf_frame_order_after_use (frame, stream, error);
}
