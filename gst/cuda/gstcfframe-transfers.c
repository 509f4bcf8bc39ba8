/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file copies a frame's pixels from its source, and between its sides. */
#include "gst/cuda/gstcfframe-private.h"

#include "gst/cuda/gstcfinterop.h"
#include "gst/cuda/gstcfpin.h"
#include "gst/engine/gstcfformat.h"
#include "kernels/core/threads.h"

static gboolean
map_source (GstCfFrame *frame, GError **error)
{
  if (frame->source_mapping.frame.buffer || frame->source_mapping.whole.memory)
    return TRUE;
  if (!gst_cf_buffer_get_cuda_holder (frame->source))
    return gst_cf_mapping_open (&frame->source_mapping, frame->source,
        &frame->layout->host, GST_MAP_READ, error);

  const GstCfInteropMemory *cuda = gst_cf_get_interop ()->memory;
  if (cuda->map (&frame->source_mapping, frame->source, &frame->layout->host,
          GST_MAP_READ, error) &&
      cuda->sync (frame->source, error))
    return TRUE;
  gst_cf_mapping_close (&frame->source_mapping);
  return FALSE;
}

/* Copies a source in system memory to the host side. */
static gboolean
stage_source (GstCfFrame *frame, GError **error)
{
  CfImage to;

  if (!map_source (frame, error) ||
      !gst_cf_frame_wait_for_transfer (frame, error))
    return FALSE;
  gst_cf_image_init (&to, &frame->layout->host, frame->host);
  cf_threads_copy_image (0, &frame->source_mapping.image, &to);
  frame->host_valid = TRUE;
  return TRUE;
}

/* The answer is kept for the frame, because each call of
 * gst_cf_pin_if_recurring() counts as one more upload. */
static GstCfSourceKind
find_source_kind (GstCfFrame *frame, CfStream *stream)
{
  if (!frame->source)
    return GST_CF_SOURCE_PINNED;
  if (frame->source_kind != GST_CF_SOURCE_UNSEEN)
    return frame->source_kind;

  if (gst_cf_buffer_get_cuda_holder (frame->source))
    frame->source_kind = GST_CF_SOURCE_DEVICE;
  else if (gst_cf_pin_if_recurring (
               frame->layout->context, frame->source, stream->serial))
    frame->source_kind = GST_CF_SOURCE_PINNED;
  else
    frame->source_kind = GST_CF_SOURCE_PAGEABLE;
  return frame->source_kind;
}

/* Points @image at the source's pixels, or at the host side if there is no
 * source. */
static gboolean
find_original (GstCfFrame *frame, CfImage *image, GError **error)
{
  if (!(frame->source ? map_source (frame, error)
                      : gst_cf_frame_ensure_host (frame, error)))
    return FALSE;
  if (frame->source)
    *image = frame->source_mapping.image;
  else
    gst_cf_image_init (image, &frame->layout->host, frame->host);
  return TRUE;
}

static gboolean
send_parts (GstCfFrame *frame, CfStream *stream, GstCfSourceKind kind,
    const GstCfUpload *plan, const CfImage *to, GError **error)
{
  CfImage from, staged;

  if (!find_original (frame, &from, error))
    return FALSE;
  if (kind != GST_CF_SOURCE_PAGEABLE)
    return gst_cf_upload_queue (plan, stream, &from,
        kind == GST_CF_SOURCE_DEVICE ? CF_MEMORY_DEVICE : CF_MEMORY_PINNED, to,
        error);

  if (!gst_cf_frame_ensure_host (frame, error))
    return FALSE;
  gst_cf_image_init (&staged, &frame->layout->host, frame->host);
  if (frame->host_valid)
    return gst_cf_upload_queue (
        plan, stream, &staged, CF_MEMORY_PINNED, to, error);
  return gst_cf_frame_wait_for_transfer (frame, error) &&
      gst_cf_upload_stage (
          plan, stream, &from, &staged, to, frame->source_period, error);
}

gboolean
gst_cf_frame_upload (GstCfFrame *frame, CfStream *reader, CfStream *uploads,
    const CfFootprint *needed, GError **error)
{
  GstCfUpload plan;
  CfImage to;

  if (frame->device_valid)
    return TRUE;
  if (!gst_cf_frame_claim (frame, uploads, error))
    return FALSE;

  gst_cf_image_init (&to, &frame->layout->device, frame->device);
  CfFootprint whole = cf_footprint_whole (&to);
  gst_cf_upload_plan (&plan, &to, &frame->on_device, needed ? needed : &whole);
  if (plan.n_parts == 0)
    return TRUE;

  if (!send_parts (frame, uploads, find_source_kind (frame, reader), &plan, &to,
          error) ||
      !gst_cf_frame_record_transfer (
          frame, uploads, GST_CF_TRANSFER_UPLOAD, error) ||
      !gst_cf_frame_record_use (frame, uploads, error)) {
    /* No event covers the copies that were queued, so wait for them. */
    CF_CUDA (NULL, cuStreamSynchronize, uploads->handle);
    return FALSE;
  }
  frame->on_device = plan.after;
  frame->device_valid = plan.completes;
  return TRUE;
}

gboolean
gst_cf_frame_download (GstCfFrame *frame, CfStream *stream, GError **error)
{
  CfImage from, to;

  gst_cf_image_init (&from, &frame->layout->device, frame->device);
  gst_cf_image_init (&to, &frame->layout->host, frame->host);
  frame->host_valid = gst_cf_frame_order_after_use (frame, stream, error) &&
      cf_stream_copy_image (
          stream, &from, CF_MEMORY_DEVICE, &to, CF_MEMORY_PINNED, error) &&
      gst_cf_frame_record_transfer (
          frame, stream, GST_CF_TRANSFER_DOWNLOAD, error);
  return frame->host_valid;
}

static gboolean
drop_source (GstCfFrame *frame, GError **error)
{
  gboolean done = gst_cf_frame_wait_for_transfer (frame, error);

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

  if (frame->source && !gst_cf_buffer_get_cuda_holder (frame->source))
    return stage_source (frame, error);
  if (!frame->source && !frame->device_valid)
    return TRUE;
  if (gst_cf_frame_upload (frame, stream, stream, NULL, error) &&
      gst_cf_frame_download (frame, stream, error))
    return TRUE;

  CF_CUDA (NULL, cuStreamSynchronize, stream->handle);
  return FALSE;
}

static gboolean
source_can_be_host (GstCfFrame *frame)
{
  return frame->source && gst_buffer_n_memory (frame->source) == 1 &&
      !gst_cf_buffer_get_cuda_holder (frame->source) &&
      gst_cf_buffer_has_default_layout (frame->source, &frame->layout->host);
}

guint8 *
gst_cf_frame_map (GstCfFrame *frame, gboolean write, GError **error)
{
  LOCK_UNTIL_RETURN (frame);

  if (!write && source_can_be_host (frame))
    return map_source (frame, error) ? frame->source_mapping.image.plane[0].data
                                     : NULL;

  if (!gst_cf_frame_ensure_host (frame, error) ||
      (!frame->host_valid && !fill_host (frame, error)))
    return NULL;

  /* An upload only reads, so other readers need not wait for it. */
  if ((write || frame->transfer == GST_CF_TRANSFER_DOWNLOAD) &&
      !gst_cf_frame_wait_for_transfer (frame, error))
    return NULL;

  if (!frame->was_mapped)
    frame->was_overtaken = frame->write_number !=
        (guint) g_atomic_int_get (&frame->layout->n_writes);
  frame->host_valid = frame->was_mapped = TRUE;
  if (write) {
    gst_cf_frame_outdate_device (frame);
    drop_source (frame, NULL);
  }
  return frame->host;
}

gboolean
gst_cf_frame_find_pinned (GstCfFrame *frame, CfStream *stream,
    GstCfPinnedUse *use, CfImage *image, GError **error)
{
  LOCK_UNTIL_RETURN (frame);
  gboolean has_address = !frame->source || stream->device->reaches_registered;
  CfImage original;

  *use = GST_CF_PINNED_USE_NONE;
  if (frame->device_valid || frame->on_device.plane[0].width > 0 ||
      find_source_kind (frame, stream) != GST_CF_SOURCE_PINNED)
    return TRUE;

  *use = has_address && !frame->was_read_on_host && !frame->is_read_twice
      ? GST_CF_PINNED_USE_KERNEL
      : GST_CF_PINNED_USE_UPLOAD;
  if (!find_original (frame, &original, error))
    return FALSE;

  /* Only the planes are copied. The reader's colorimetry stays, because the
   * caps may have changed since the frame was made. */
  memcpy (image->plane, original.plane, sizeof image->plane);
  return TRUE;
}
