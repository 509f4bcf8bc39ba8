/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Using GStreamer's CUDAMemory in place: ordering our stream against the
 * memory's. The context must be current in every call. */
#pragma once

#include "gst/cuda/gstcfcontext.h"

/* @link is the event, created on first use, that one stream waits on. */

/* Makes @stream wait until @memory may be used as @flags say. */
gboolean gst_cf_interop_acquire (CUevent *link, GstCudaMemory *memory,
    GstMapFlags flags, CfStream *stream, GError **error);

/* Makes what @stream has written to @memory visible to its next user. Sets
 * @waited if that took a wait for @stream to finish. */
gboolean gst_cf_interop_publish (CUevent *link, GstCudaMemory *memory,
    CfStream *stream, gboolean *waited, GError **error);

/* Waits until @memory, of any context, has been written. */
gboolean gst_cf_interop_sync (GstCudaMemory *memory, GError **error);
