/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfframe.h"

#include "gst/engine/gstcfformat.h"
#include "gst/cuda/gstcfinterop.h"
#include "gst/cuda/gstcfpin.h"
#include "gst/cuda/gstcfstage.h"
#include "kernels/device/units.h"

#define CACHE_LINE 128

#define LOCK_UNTIL_RETURN(frame) \
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = \
      g_mutex_locker_new (&(frame)->lock)

void
gst_cf_frame_layout_init (
    GstCfFrameLayout *layout, GstCfContext *context, const GstVideoInfo *info)
{
  GstVideoInfo *device = &layout->device;
  gboolean aligned = TRUE;
  CfImage image;

  *layout = (GstCfFrameLayout){ context, *info, *info };

  /* One layout on both sides lets a frame move in one piece. */
  for (guint i = 0; i < info->finfo->n_planes; i++)
    aligned &= info->stride[i] % VECTOR_BYTES == 0;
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
gst_cf_frame_init (GstCfFrame *frame, const GstCfFrameLayout *layout)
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
gst_cf_frame_forget (GstCfFrame *frame)
{
  LOCK_UNTIL_RETURN (frame);
  frame->host_valid = frame->device_valid = FALSE;
}

void
gst_cf_frame_host_changed (GstCfFrame *frame)
{
  LOCK_UNTIL_RETURN (frame);
  frame->device_valid = FALSE;
}

static gboolean
order_after_use (GstCfFrame *frame, CfStream *stream, GError **error)
{
  if (frame->ordered_stream != stream->serial &&
      !CF_CUDA (error, cuStreamWaitEvent, stream->handle, frame->used, 0))
    return FALSE;
  frame->ordered_stream = stream->serial;
  return TRUE;
}

/* Ordering first chains concurrent readers, so that one event covers them all.
 */
static gboolean
record_use (GstCfFrame *frame, CfStream *stream, GError **error)
{
  return order_after_use (frame, stream, error) &&
      CF_CUDA (error, cuEventRecord, frame->used, stream->handle);
}

static gboolean
record_transfer (
    GstCfFrame *frame, CfStream *stream, GstCfTransfer transfer, GError **error)
{
  if (!CF_CUDA (error, cuEventRecord, frame->transferred, stream->handle))
    return FALSE;
  frame->transfer = transfer;
  frame->transfer_stream = stream->serial;
  return TRUE;
}

static gboolean
wait_for_transfer (GstCfFrame *frame, GError **error)
{
  if (frame->transfer != GST_CF_TRANSFER_NONE &&
      !cf_event_wait (frame->transferred, error))
    return FALSE;
  frame->transfer = GST_CF_TRANSFER_NONE;
  return TRUE;
}

static gboolean
ensure_host (GstCfFrame *frame, GError **error)
{
  if (!frame->host)
    frame->host = cf_stream_allocate (frame->layout->context->downloads,
        CF_MEMORY_PINNED, frame->layout->host.size, error);
  return frame->host != NULL;
}

/* Makes the device side safe for @stream to overwrite. */
static gboolean
claim_device (GstCfFrame *frame, CfStream *stream, GError **error)
{
  if (!cf_event_ensure (&frame->used, error) ||
      !cf_event_ensure (&frame->transferred, error))
    return FALSE;
  if (!frame->device &&
      !(frame->device = cf_stream_allocate (
            stream, CF_MEMORY_DEVICE, frame->layout->device.size, error)))
    return FALSE;

  if (frame->transfer == GST_CF_TRANSFER_DOWNLOAD &&
      frame->transfer_stream != stream->serial &&
      !CF_CUDA (
          error, cuStreamWaitEvent, stream->handle, frame->transferred, 0))
    return FALSE;
  return order_after_use (frame, stream, error);
}

static gboolean
map_source (GstCfFrame *frame, GError **error)
{
  GstCudaMemory *cuda = gst_cf_buffer_peek_cuda_memory (frame->source);

  if (frame->source_mapping.frame.buffer || frame->source_mapping.whole.memory)
    return TRUE;
  if (!cuda)
    return gst_cf_mapping_open (&frame->source_mapping, frame->source,
        &frame->layout->host, GST_MAP_READ, error);

  if (gst_cf_mapping_open_cuda (&frame->source_mapping, frame->source,
          &frame->layout->host, GST_MAP_READ, error) &&
      gst_cf_interop_sync (cuda, error))
    return TRUE;
  gst_cf_mapping_close (&frame->source_mapping);
  return FALSE;
}

/* Copies a source in system memory to the host side. */
static gboolean
stage_source (GstCfFrame *frame, GError **error)
{
  CfImage to;

  if (!map_source (frame, error) || !wait_for_transfer (frame, error))
    return FALSE;
  gst_cf_image_init (&to, &frame->layout->host, frame->host);
  gst_cf_stage_image (&frame->source_mapping.image, &to);
  frame->host_valid = TRUE;
  return TRUE;
}

static gboolean
upload (GstCfFrame *frame, CfStream *stream, GError **error)
{
  CfMemoryKind kind = CF_MEMORY_PINNED;
  CfImage from, to;

  if (!claim_device (frame, stream, error))
    return FALSE;

  if (frame->source && gst_cf_buffer_peek_cuda_memory (frame->source))
    kind = CF_MEMORY_DEVICE;

  if (kind == CF_MEMORY_DEVICE ||
      (frame->source &&
          gst_cf_pin_if_recurring (
              frame->layout->context, frame->source, stream->serial))) {
    if (!map_source (frame, error))
      return FALSE;
    from = frame->source_mapping.image;
  } else {
    if (!ensure_host (frame, error) ||
        (frame->source && !frame->host_valid && !stage_source (frame, error)))
      return FALSE;
    gst_cf_image_init (&from, &frame->layout->host, frame->host);
  }

  gst_cf_image_init (&to, &frame->layout->device, frame->device);
  frame->device_valid = cf_stream_copy_image (stream, &from, kind, &to,
                            CF_MEMORY_DEVICE, error) &&
      record_transfer (frame, stream, GST_CF_TRANSFER_UPLOAD, error) &&
      record_use (frame, stream, error);
  return frame->device_valid;
}

static gboolean
download (GstCfFrame *frame, CfStream *stream, GError **error)
{
  CfImage from, to;

  gst_cf_image_init (&from, &frame->layout->device, frame->device);
  gst_cf_image_init (&to, &frame->layout->host, frame->host);
  frame->host_valid = order_after_use (frame, stream, error) &&
      cf_stream_copy_image (
          stream, &from, CF_MEMORY_DEVICE, &to, CF_MEMORY_PINNED, error) &&
      record_transfer (frame, stream, GST_CF_TRANSFER_DOWNLOAD, error);
  return frame->host_valid;
}

static gboolean
drop_source (GstCfFrame *frame, GError **error)
{
  gboolean done = wait_for_transfer (frame, error);

  if (!done)
    CF_CUDA (NULL, cuEventSynchronize, frame->transferred);
  gst_cf_mapping_close (&frame->source_mapping);
  gst_clear_buffer (&frame->source);
  return done;
}

gboolean
gst_cf_frame_drop_source (GstCfFrame *frame, GError **error)
{
  LOCK_UNTIL_RETURN (frame);
  return drop_source (frame, error);
}

static gboolean
fill_host (GstCfFrame *frame, GError **error)
{
  CfStream *stream = frame->layout->context->downloads;

  if (frame->source && !gst_cf_buffer_peek_cuda_memory (frame->source))
    return stage_source (frame, error);
  if (!frame->source && !frame->device_valid)
    return TRUE;
  if ((frame->device_valid || upload (frame, stream, error)) &&
      download (frame, stream, error))
    return TRUE;

  CF_CUDA (NULL, cuStreamSynchronize, stream->handle);
  return FALSE;
}

static gboolean
source_can_be_host (GstCfFrame *frame)
{
  return frame->source && gst_buffer_n_memory (frame->source) == 1 &&
      !gst_cf_buffer_peek_cuda_memory (frame->source) &&
      gst_cf_buffer_has_default_layout (frame->source, &frame->layout->host);
}

guint8 *
gst_cf_frame_map (GstCfFrame *frame, gboolean write, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  if (!write && source_can_be_host (frame))
    return map_source (frame, error) ? frame->source_mapping.image.plane[0].data
                                     : NULL;

  if (!ensure_host (frame, error) ||
      (!frame->host_valid && !fill_host (frame, error)))
    return NULL;

  /* An upload only reads, so other readers need not wait for it. */
  if ((write || frame->transfer == GST_CF_TRANSFER_DOWNLOAD) &&
      !wait_for_transfer (frame, error))
    return NULL;

  frame->host_valid = frame->was_mapped = TRUE;
  if (write) {
    frame->device_valid = FALSE;
    drop_source (frame, NULL);
  }
  return frame->host;
}

static void
point_at_device (const GstCfFrame *frame, CfImage *image)
{
  const GstVideoInfo *info = &frame->layout->device;

  for (int i = 0; i < image->format.n_planes; i++)
    image->plane[i] =
        (CfPlane){ frame->device + info->offset[i], info->stride[i] };
}

gboolean
gst_cf_frame_begin_read (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  if (!(frame->device_valid ? order_after_use (frame, stream, error)
                            : upload (frame, stream, error)))
    return FALSE;
  point_at_device (frame, image);
  return TRUE;
}

gboolean
gst_cf_frame_end_read (GstCfFrame *frame, CfStream *stream, GError **error)
{
  LOCK_UNTIL_RETURN (frame);
  return record_use (frame, stream, error);
}

gboolean
gst_cf_frame_begin_write (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  frame->host_valid = frame->device_valid = FALSE;
  if (!claim_device (frame, stream, error))
    return FALSE;
  point_at_device (frame, image);
  return TRUE;
}

gboolean
gst_cf_frame_end_write (GstCfFrame *frame, CfStream *stream, GError **error)
{
  LOCK_UNTIL_RETURN (frame);
  gboolean expect_map = frame->was_mapped;

  frame->was_mapped = FALSE;
  frame->device_valid = record_use (frame, stream, error);

  /* Whoever mapped the last frame in this memory will want this one too. */
  return frame->device_valid &&
      (!expect_map || download (frame, stream, error));
}

const guint8 *
gst_cf_frame_begin_foreign_read (
    GstCfFrame *frame, CUstream stream, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  if (!frame->device_valid &&
      !upload (frame, frame->layout->context->downloads, error))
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
