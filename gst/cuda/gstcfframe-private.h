/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The source files of GstCfFrame share these functions. The caller must hold
 * the frame's lock. */
#pragma once

#include "gst/cuda/gstcfframe.h"

#define LOCK_UNTIL_RETURN(frame) \
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = \
      g_mutex_locker_new (&(frame)->lock)

void gst_cf_frame_outdate_device (GstCfFrame *frame);
gboolean gst_cf_frame_order_after_use (
    GstCfFrame *frame, CfStream *stream, GError **error);

/* This makes @stream wait for the earlier uses before it records the event, so
 * that one event covers all concurrent readers. */
gboolean gst_cf_frame_record_use (
    GstCfFrame *frame, CfStream *stream, GError **error);

gboolean gst_cf_frame_record_transfer (GstCfFrame *frame, CfStream *stream,
    GstCfTransfer transfer, GError **error);
gboolean gst_cf_frame_wait_for_transfer (GstCfFrame *frame, GError **error);
gboolean gst_cf_frame_ensure_host (GstCfFrame *frame, GError **error);
gboolean gst_cf_frame_ensure_device (
    GstCfFrame *frame, CfStream *stream, GError **error);

/* Makes both sides safe for @stream to overwrite. */
gboolean gst_cf_frame_claim (
    GstCfFrame *frame, CfStream *stream, GError **error);

/* Uploads the @needed parts that the device side lacks, on the stream @uploads.
 * If @needed is NULL, the whole frame is needed. */
gboolean gst_cf_frame_upload (GstCfFrame *frame, CfStream *reader,
    CfStream *uploads, const CfFootprint *needed, GError **error);

gboolean gst_cf_frame_download (
    GstCfFrame *frame, CfStream *stream, GError **error);
