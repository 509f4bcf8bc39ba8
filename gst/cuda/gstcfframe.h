/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A frame has two sides: a copy in pinned host memory, and one in device
 * memory. Each is allocated on first use. Pixels are transferred only when the
 * other side is asked for, and an upload sends only those that are needed.
 * Events order the streams that use the frame, so a thread only ever waits when
 * it needs the host side.
 *
 * All functions are thread-safe, and need the CUDA context to be current. */
#pragma once

#include "gst/cuda/gstcfcontext.h"
#include "gst/cuda/gstcfupload.h"
#include "gst/engine/gstcfbuffer.h"
#include "gst/engine/gstcftensorinfo.h"

typedef struct {
  GstCfContext *context;
  GstVideoInfo host; /* This is GStreamer's default, or padded for a decoder. */
  GstVideoInfo device; /* Its rows are aligned for the kernels. */
  GstCfTensorInfo tensor; /* Its rank is 0 for video. */
  /* An atomic count of the writes by kernels to all frames of this layout. */
  guint n_writes;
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
  /* The part that has been uploaded, while @device_valid is FALSE. */
  GstCfCoverage on_device;
  guint identity; /* It is 0 until somebody asks for it. */

  /* These record how the last contents were used, which predicts where the next
   * contents will be needed. */
  gboolean was_mapped, was_read; /* These are cleared when a kernel writes. */
  guint write_number; /* The layout's n_writes after that write. */
  gboolean was_overtaken; /* A later frame was begun before the map ended. */
  gboolean was_read_on_host; /* A kernel has read the host side in place. */
  /* A second read has followed that at least once, so an upload is cheaper. */
  gboolean is_read_twice;

  /* Another element's buffer that the pixels come from, or NULL. */
  GstBuffer *source;
  GstCfSourceKind source_kind;
  GstCfMapping source_mapping;
  /* The source came this many microseconds after the one before. */
  gint64 source_period;

  CUevent used; /* This event follows all kernels and uploads. */
  /* The serial of a stream that already waits for @used. */
  guint ordered_stream;

  CUevent transferred; /* This event follows @transfer. */
  GstCfTransfer transfer;
  guint transfer_stream;
  gint64 usual_wait;
} GstCfFrame;

void gst_cf_frame_layout_init (
    GstCfFrameLayout *layout, GstCfContext *context, const GstVideoInfo *info);

void gst_cf_frame_init (GstCfFrame *frame, GstCfFrameLayout *layout);
void gst_cf_frame_clear (GstCfFrame *frame);

/* Marks both sides as invalid, so that the old pixels are never transferred.
 * This needs no current context. */
void gst_cf_frame_forget (GstCfFrame *frame);

/* Returns a number that no other frame has, nor this one after a write. This
 * needs no current context. */
guint gst_cf_frame_identify (GstCfFrame *frame);

/* Waits until no upload reads the source any more, and releases it. */
gboolean gst_cf_frame_drop_source (GstCfFrame *frame, GError **error);

guint8 *gst_cf_frame_map (GstCfFrame *frame, gboolean write, GError **error);

/* Notes that the host has written to the mapped frame. This needs no current
 * context. */
void gst_cf_frame_host_changed (GstCfFrame *frame);

/* Locates the frame, which means that it points @image's planes at the device
 * side. The pixels may not have been uploaded yet. */
gboolean gst_cf_frame_locate (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error);

/* Returns whether @data lies in the device side of a located frame. */
gboolean gst_cf_frame_holds (const GstCfFrame *frame, gconstpointer data);

/* Returns whether the device side has all the pixels. */
gboolean gst_cf_frame_is_on_device (GstCfFrame *frame);

/* Call these before and after work on @stream that reads the part @needed of a
 * located frame, or all of it if @needed is NULL. Missing pixels are uploaded
 * on the stream @uploads. The first may be called again to read more. The
 * second may be left out if the caller has waited for the work. */
gboolean gst_cf_frame_begin_read (GstCfFrame *frame, CfStream *stream,
    CfStream *uploads, const CfFootprint *needed, GError **error);
gboolean gst_cf_frame_end_read (
    GstCfFrame *frame, CfStream *stream, GError **error);

typedef enum {
  GST_CF_PINNED_USE_NONE, /* The pixels are on the GPU, or are not pinned. */
  GST_CF_PINNED_USE_UPLOAD, /* They are pinned, and can be uploaded in bands. */
  GST_CF_PINNED_USE_KERNEL, /* A kernel can also read them in place. */
} GstCfPinnedUse;

/* Finds out how @stream can use the pinned pixels of a located frame. Unless
 * @use is GST_CF_PINNED_USE_NONE, this points @image's planes at them. */
gboolean gst_cf_frame_find_pinned (GstCfFrame *frame, CfStream *stream,
    GstCfPinnedUse *use, CfImage *image, GError **error);

/* Call these before and after a kernel that reads the pinned pixels in
 * place. */
gboolean gst_cf_frame_begin_host_read (
    GstCfFrame *frame, CfStream *stream, GError **error);
gboolean gst_cf_frame_end_host_read (
    GstCfFrame *frame, CfStream *stream, GError **error);

/* Call these before and after work that writes the frame. The first also
 * locates it. @on_host says that the work has filled the host side instead. */
gboolean gst_cf_frame_begin_write (
    GstCfFrame *frame, CfStream *stream, CfImage *image, GError **error);
gboolean gst_cf_frame_end_write (
    GstCfFrame *frame, CfStream *stream, gboolean on_host, GError **error);

/* Call this after gst_cf_frame_begin_write(). If the host is likely to wait for
 * the pixels before the next frame begins, and no kernel is likely to read
 * them, it points @image's planes at the host side and returns TRUE. */
gboolean gst_cf_frame_is_bound_for_host (GstCfFrame *frame, CfImage *image);

/* Gives the pixels of @from to @to without a copy, by exchanging their device
 * sides. Call this after gst_cf_frame_begin_read() of all of @from, which
 * nobody else may hold, and gst_cf_frame_begin_write() of @to. Both frames must
 * have the same layout on the device. */
gboolean gst_cf_frame_hand_over (
    GstCfFrame *from, GstCfFrame *to, CfStream *stream, GError **error);

/* Call these before and after a read on an application's stream. The first
 * returns the device side. */
const guint8 *gst_cf_frame_begin_foreign_read (
    GstCfFrame *frame, CUstream stream, GError **error);
gboolean gst_cf_frame_end_foreign_read (
    GstCfFrame *frame, CUstream stream, GError **error);

/* Call the first before a write on an application's stream. It returns the
 * device side. Order the write as a foreign read, and then call the second,
 * which needs no current context. */
guint8 *gst_cf_frame_begin_foreign_write (
    GstCfFrame *frame, CUstream stream, GError **error);
void gst_cf_frame_device_changed (GstCfFrame *frame);
