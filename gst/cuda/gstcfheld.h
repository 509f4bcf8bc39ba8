/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This holds CUDAMemory inputs that a queued kernel has yet to read. CUDAMemory
 * does not track its readers, so the buffers are not returned upstream until an
 * event shows that they have been read. The CUDA context must be current in
 * every call. */
#pragma once

#include "gst/cuda/gstcfcontext.h"

#define GST_CF_MAX_HELD 4

/* Initialise this with zeros. */
typedef struct {
  struct {
    GstBuffer *buffer;
    CUevent read;
  } ring[GST_CF_MAX_HELD];
  guint oldest, count;
  gint64 usual_wait;

  /* Upstream may need the newest input before it can send another. */
  gboolean must_release;

  GstBufferPool *pool; /* The pool of the last input that had one. */
  gboolean pool_grows;
} GstCfHeld;

/* Holds @buffer until the work queued on @stream has read it. If the ring is
 * full, this first waits until earlier inputs have been read, and releases
 * them. */
gboolean gst_cf_held_add (
    GstCfHeld *held, GstBuffer *buffer, CfStream *stream, GError **error);

/* Waits until all inputs have been read, and releases them. Call this if
 * @must_release is set. */
gboolean gst_cf_held_release (
    GstCfHeld *held, CfStream *stream, GError **error);

/* These release all inputs at once, so the stream must have finished. The
 * second also frees the events. */
void gst_cf_held_let_go (GstCfHeld *held);
void gst_cf_held_clear (GstCfHeld *held);
