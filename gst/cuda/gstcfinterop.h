/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Using GStreamer's CUDAMemory in place: ordering our stream against the
 * memory's, and holding inputs, whose readers nothing else tracks.
 * The context must be current in every call. */
#pragma once

#include "gstcfcontext.h"

/* Inputs that race through are held in batches, to save driver calls: one
 * event covers each batch. */
#define GST_CF_HELD_BATCH 4

/* Starts as zeros. */
typedef struct {
  CUevent link; /* carries order from one stream to another */

  GstBuffer *held[2 * GST_CF_HELD_BATCH]; /* the oldest first */
  guint n_held;
  CUevent first_batch_read;
  gint64 held_at;
  gboolean must_release; /* before the next frame */

  gconstpointer known_pool; /* only compared */
  gboolean known_pool_grows;
} GstCfInterop;

/* Makes @stream wait until @memory may be read, or with GST_MAP_WRITE, written.
 */
gboolean gst_cf_interop_acquire (GstCfInterop *interop, GstCudaMemory *memory,
    GstMapFlags flags, CfStream *stream, GError **error);

/* Makes what @stream has written to @memory visible to its next user. Where
 * that takes a wait, it also returns all held inputs. */
gboolean gst_cf_interop_publish (GstCfInterop *interop, GstCudaMemory *memory,
    CfStream *stream, GError **error);

/* Keeps @buffer from upstream until the work queued on @stream has read it. */
gboolean gst_cf_interop_hold (
    GstCfInterop *interop, GstBuffer *buffer, CfStream *stream, GError **error);

/* Waits for @stream, and returns all held inputs. */
gboolean gst_cf_interop_release (
    GstCfInterop *interop, CfStream *stream, GError **error);

/* Only once the stream has finished. */
void gst_cf_interop_clear (GstCfInterop *interop);
