/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* CUDAMemory inputs that a queued kernel has yet to read. Nothing else tracks
 * their readers, so they are kept from upstream until an event says so.
 * The context must be current in every call. */
#pragma once

#include "gst/cuda/gstcfcontext.h"

#define GST_CF_MAX_HELD 4

/* Starts as zeros. */
typedef struct {
  struct {
    GstBuffer *buffer;
    CUevent read;
  } ring[GST_CF_MAX_HELD];
  guint oldest, count;
  gint64 usual_wait;

  /* Upstream may need the newest input before it can send another. */
  gboolean must_release;

  GstBufferPool *pool; /* of the last input that had one */
  gboolean pool_grows;
} GstCfHeld;

/* Keeps @buffer until the work queued on @stream has read it. If there is no
 * room, waits for earlier inputs to have been read, and lets go of them. */
gboolean gst_cf_held_add (
    GstCfHeld *held, GstBuffer *buffer, CfStream *stream, GError **error);

/* With @must_release: waits until all inputs have been read, and lets go. */
gboolean gst_cf_held_release (
    GstCfHeld *held, CfStream *stream, GError **error);

/* For when the stream has finished. Clearing also frees the events. */
void gst_cf_held_let_go (GstCfHeld *held);
void gst_cf_held_clear (GstCfHeld *held);
