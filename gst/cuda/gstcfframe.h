/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A frame with a pinned host side and a device side. Each is allocated on first
 * use, and pixels move only when the other side is asked for. Events order the
 * streams that touch it, so only the host side ever makes a thread wait.
 *
 * All functions are thread-safe, and need the context to be current. */
#pragma once

#include "gst/cuda/gstcfcontext.h"
#include "gst/engine/gstcfbuffer.h"

typedef struct {
  GstCfContext *context;
  GstVideoInfo host; /* GStreamer's default */
  GstVideoInfo device; /* with rows aligned for the kernels */
} GstCfFrameLayout;

typedef enum {
  GST_CF_TRANSFER_NONE,
  GST_CF_TRANSFER_UPLOAD,
  GST_CF_TRANSFER_DOWNLOAD,
} GstCfTransfer;

typedef struct {
  const GstCfFrameLayout *layout;
  GMutex lock;

  guint8 *host, *device;
  gboolean host_valid, device_valid;
  gboolean was_mapped; /* since a kernel last wrote it */

  /* Somebody else's buffer that holds the pixels, if neither side does. */
  GstBuffer *source;
  GstCfMapping source_mapping;

  CUevent used; /* follows all work on the device side but a download */
  guint ordered_stream; /* one that is known to run after @used */

  CUevent transferred; /* follows @transfer */
  GstCfTransfer transfer;
  guint transfer_stream;
} GstCfFrame;

void gst_cf_frame_layout_init (
    GstCfFrameLayout *layout, GstCfContext *context, const GstVideoInfo *info);

void gst_cf_frame_init (GstCfFrame *frame, const GstCfFrameLayout *layout);
void gst_cf_frame_clear (GstCfFrame *frame);

/* Marks both sides as not worth moving. Needs no context. */
void gst_cf_frame_forget (GstCfFrame *frame);

/* Lets go of the source, once nothing reads it any more. */
gboolean gst_cf_frame_drop_source (GstCfFrame *frame, GError **error);

guint8 *gst_cf_frame_map (GstCfFrame *frame, gboolean write, GError **error);

/* The host has written since the map. Needs no context. */
void gst_cf_frame_host_changed (GstCfFrame *frame);

/* These bracket work on @stream, and point @image's planes at the device side.
 * A read that has been waited for needs no end. */
gboolean gst_cf_frame_begin_read (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error);
gboolean gst_cf_frame_end_read (
    GstCfFrame *frame, CfStream *stream, GError **error);
gboolean gst_cf_frame_begin_write (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error);
gboolean gst_cf_frame_end_write (
    GstCfFrame *frame, CfStream *stream, GError **error);

/* The same for an application's stream. The first returns the device side. */
const guint8 *gst_cf_frame_begin_foreign_read (
    GstCfFrame *frame, CUstream stream, GError **error);
gboolean gst_cf_frame_end_foreign_read (
    GstCfFrame *frame, CUstream stream, GError **error);
