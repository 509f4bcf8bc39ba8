/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions are called before and after the kernels that use a frame. */
#include "gst/cuda/gstcfframe-private.h"

static void
point_at (CfImage *image, const GstVideoInfo *layout, guint8 *side)
{
  for (int i = 0; i < image->format.n_planes; i++)
    image->plane[i] = (CfPlane){ side + layout->offset[i], layout->stride[i] };
}

gboolean
gst_cf_frame_locate (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  if (!gst_cf_frame_ensure_device (frame, stream, error))
    return FALSE;
  point_at (image, &frame->layout->device, frame->device);
  return TRUE;
}

gboolean
gst_cf_frame_holds (const GstCfFrame *frame, gconstpointer data)
{
  return (guintptr) data - (guintptr) frame->device <
      frame->layout->device.size;
}

gboolean
gst_cf_frame_is_on_device (GstCfFrame *frame)
{
  LOCK_UNTIL_RETURN (frame);
  return frame->device_valid;
}

static void
note_reader (GstCfFrame *frame)
{
  frame->was_read = TRUE;
  frame->is_read_twice |= frame->was_read_on_host;
}

gboolean
gst_cf_frame_begin_read (GstCfFrame *frame, CfStream *stream, CfStream *uploads,
    const CfFootprint *needed, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  note_reader (frame);
  return gst_cf_frame_upload (frame, stream, uploads, needed, error) &&
      gst_cf_frame_order_after_use (frame, stream, error);
}

gboolean
gst_cf_frame_end_read (GstCfFrame *frame, CfStream *stream, GError **error)
{
  LOCK_UNTIL_RETURN (frame);
  return gst_cf_frame_record_use (frame, stream, error);
}

gboolean
gst_cf_frame_begin_host_read (
    GstCfFrame *frame, CfStream *stream, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  note_reader (frame);
  frame->was_read_on_host = TRUE;
  return gst_cf_frame_order_after_use (frame, stream, error);
}

gboolean
gst_cf_frame_end_host_read (GstCfFrame *frame, CfStream *stream, GError **error)
{
  LOCK_UNTIL_RETURN (frame);
  return gst_cf_frame_record_use (frame, stream, error) &&
      gst_cf_frame_record_transfer (
          frame, stream, GST_CF_TRANSFER_UPLOAD, error);
}

gboolean
gst_cf_frame_begin_write (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  frame->write_number = g_atomic_int_add (&frame->layout->n_writes, 1) + 1;
  frame->host_valid = FALSE;
  gst_cf_frame_outdate_device (frame);
  if (!gst_cf_frame_claim (frame, stream, error))
    return FALSE;
  point_at (image, &frame->layout->device, frame->device);
  return TRUE;
}

gboolean
gst_cf_frame_hand_over (
    GstCfFrame *from, GstCfFrame *to, CfStream *stream, GError **error)
{
  LOCK_UNTIL_RETURN (from);
  guint8 *pixels = from->device;

  if (!gst_cf_frame_claim (from, stream, error))
    return FALSE;
  from->device = to->device;
  to->device = pixels;
  gst_cf_frame_outdate_device (from);
  return TRUE;
}

gboolean
gst_cf_frame_is_bound_for_host (GstCfFrame *frame, CfImage *image)
{
  LOCK_UNTIL_RETURN (frame);

  if (!frame->was_mapped || frame->was_read || frame->was_overtaken)
    return FALSE;
  point_at (image, &frame->layout->host, frame->host);
  return TRUE;
}

gboolean
gst_cf_frame_end_write (
    GstCfFrame *frame, CfStream *stream, gboolean on_host, GError **error)
{
  LOCK_UNTIL_RETURN (frame);
  gboolean expect_map = frame->was_mapped;

  frame->was_mapped = frame->was_read = FALSE;
  if (!gst_cf_frame_record_use (frame, stream, error))
    return FALSE;
  if (on_host)
    return frame->host_valid = gst_cf_frame_record_transfer (
               frame, stream, GST_CF_TRANSFER_DOWNLOAD, error);

  /* If the last frame in this memory was mapped, this one probably will be too,
   * so its download starts now. */
  frame->device_valid = TRUE;
  return !expect_map || gst_cf_frame_download (frame, stream, error);
}

const guint8 *
gst_cf_frame_begin_foreign_read (
    GstCfFrame *frame, CUstream stream, GError **error)
{
  LOCK_UNTIL_RETURN (frame);
  CfStream *own = frame->layout->context->downloads;

  note_reader (frame);
  if (!gst_cf_frame_upload (frame, own, own, NULL, error))
    return NULL;
  return CF_CUDA (error, cuStreamWaitEvent, stream, frame->used, 0)
      ? frame->device
      : NULL;
}

gboolean
gst_cf_frame_end_foreign_read (
    GstCfFrame *frame, CUstream stream, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  /* None of our streams is known to follow this one. */
  frame->ordered_stream = 0;
  return cf_event_ensure (&frame->used, error) &&
      CF_CUDA (error, cuStreamWaitEvent, stream, frame->used, 0) &&
      CF_CUDA (error, cuEventRecord, frame->used, stream);
}

guint8 *
gst_cf_frame_begin_foreign_write (
    GstCfFrame *frame, CUstream stream, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  frame->host_valid = FALSE;
  gst_cf_frame_outdate_device (frame);
  return gst_cf_frame_ensure_device (
             frame, frame->layout->context->downloads, error) &&
          CF_CUDA (error, cuStreamWaitEvent, stream, frame->used, 0) &&
          (frame->transfer != GST_CF_TRANSFER_DOWNLOAD ||
              CF_CUDA (error, cuStreamWaitEvent, stream, frame->transferred, 0))
      ? frame->device
      : NULL;
}

void
gst_cf_frame_device_changed (GstCfFrame *frame)
{
  LOCK_UNTIL_RETURN (frame);
  frame->device_valid = TRUE;
}
