/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A frame with a pinned host side and a device side. Each is allocated on first
 * use, and pixels move only when the other side is asked for: to the device,
 * only those that are needed. Events order the streams that touch it, so only
 * the host side ever makes a thread wait.
 *
 * All functions are thread-safe, and need the context to be current. */
#pragma once

#include "gst/cuda/gstcfcontext.h"
#include "gst/cuda/gstcfupload.h"
#include "gst/engine/gstcfbuffer.h"

typedef struct {
  GstCfContext *context;
  GstVideoInfo host; /* GStreamer's default, or padded for a decoder */
  GstVideoInfo device; /* with rows aligned for the kernels */
  guint n_writes; /* atomic: by kernels, to all frames of this layout */
} GstCfFrameLayout;

typedef enum {
  GST_CF_TRANSFER_NONE,
  GST_CF_TRANSFER_UPLOAD,
  GST_CF_TRANSFER_DOWNLOAD,
} GstCfTransfer;

typedef enum {
  GST_CF_SOURCE_UNSEEN,
  GST_CF_SOURCE_PAGEABLE,
  GST_CF_SOURCE_PINNED,
  GST_CF_SOURCE_DEVICE,
} GstCfSourceKind;

typedef struct {
  GstCfFrameLayout *layout;
  GMutex lock;

  guint8 *host, *device;
  gboolean host_valid, device_valid;
  GstCfCoverage on_device; /* while that side is not valid as a whole */

  /* What became of the last pixels tells where the next ones are wanted. */
  gboolean was_mapped, was_read; /* since a kernel last wrote it */
  guint write_number; /* the layout's count after that write */
  gboolean was_overtaken; /* a later frame was begun before that map ended */
  gboolean was_read_on_host; /* by a kernel, since it was filled */
  gboolean is_read_twice; /* ever, so that an upload pays */

  /* Somebody else's buffer that holds the pixels, if neither side does. */
  GstBuffer *source;
  GstCfSourceKind source_kind;
  GstCfMapping source_mapping;

  CUevent used; /* follows all kernels and uploads */
  guint ordered_stream; /* one that is known to run after @used */

  CUevent transferred; /* follows @transfer */
  GstCfTransfer transfer;
  guint transfer_stream;
  gint64 usual_wait;
} GstCfFrame;

void gst_cf_frame_layout_init (
    GstCfFrameLayout *layout, GstCfContext *context, const GstVideoInfo *info);

void gst_cf_frame_init (GstCfFrame *frame, GstCfFrameLayout *layout);
void gst_cf_frame_clear (GstCfFrame *frame);

/* Marks both sides as not worth moving. Needs no context. */
void gst_cf_frame_forget (GstCfFrame *frame);

/* Lets go of the source, once nothing reads it any more. */
gboolean gst_cf_frame_drop_source (GstCfFrame *frame, GError **error);

guint8 *gst_cf_frame_map (GstCfFrame *frame, gboolean write, GError **error);

/* The host has written since the map. Needs no context. */
void gst_cf_frame_host_changed (GstCfFrame *frame);

/* Points @image's planes at the device side, which may not have the pixels. */
gboolean gst_cf_frame_locate (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error);

/* Whether @data lies in the device side of a frame that has been located. */
gboolean gst_cf_frame_holds (const GstCfFrame *frame, gconstpointer data);

/* Whether the device side has all the pixels. */
gboolean gst_cf_frame_is_on_device (GstCfFrame *frame);

/* These bracket work on @stream that reads what is @needed of a located frame,
 * or with NULL all of it. What is missing is sent on @uploads. A read can begin
 * again, for more, and needs no end if it has been waited for. */
gboolean gst_cf_frame_begin_read (GstCfFrame *frame, CfStream *stream,
    CfStream *uploads, const CfFootprint *needed, GError **error);
gboolean gst_cf_frame_end_read (
    GstCfFrame *frame, CfStream *stream, GError **error);

typedef enum {
  GST_CF_PINNED_USE_NONE, /* the pixels are on the device, or not pinned */
  GST_CF_PINNED_USE_UPLOAD, /* they are pinned, and can go up in bands */
  GST_CF_PINNED_USE_KERNEL, /* a kernel can also read them where they are */
} GstCfPinnedUse;

/* How @stream can get at a located frame. Unless not at all, points @image's
 * planes at the pinned pixels. */
gboolean gst_cf_frame_find_pinned (GstCfFrame *frame, CfStream *stream,
    GstCfPinnedUse *use, CfImage *image, GError **error);

/* These bracket a kernel that reads those. */
gboolean gst_cf_frame_begin_host_read (
    GstCfFrame *frame, CfStream *stream, GError **error);
gboolean gst_cf_frame_end_host_read (
    GstCfFrame *frame, CfStream *stream, GError **error);

/* These bracket work that writes the frame. The first locates it. With
 * @on_host, the work has filled the host side instead. */
gboolean gst_cf_frame_begin_write (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error);
gboolean gst_cf_frame_end_write (
    GstCfFrame *frame, CfStream *stream, gboolean on_host, GError **error);

/* Between those two. If the host is likely to wait for the pixels before the
 * next frame begins, and no kernel to read them, points @image's planes at the
 * host side and returns TRUE. */
gboolean gst_cf_frame_is_bound_for_host (GstCfFrame *frame, CfImage *image);

/* These bracket a read on an application's stream. The first returns the
 * device side. */
const guint8 *gst_cf_frame_begin_foreign_read (
    GstCfFrame *frame, CUstream stream, GError **error);
gboolean gst_cf_frame_end_foreign_read (
    GstCfFrame *frame, CUstream stream, GError **error);
