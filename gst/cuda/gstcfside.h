/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions make and read side images on the GPU. A side image is our own
 * kind of memory, so its events order the streams that use it, and it crosses
 * PCIe only for a reader on another back end. */
#pragma once

#include "gst/cuda/gstcfmemory.h"
#include "gst/cuda/gstcfroute.h"

GstAllocator *gst_cf_side_allocator_new (
    GstCfContext *context, GstCfOwner *owner);

/* These are an engine's call_into_side() and call_with_side(). */
GstBuffer *gst_cf_side_write (GstAllocator *allocator, GstCfRouter *router,
    CfCall call, int n_rows, GError **error);
gboolean gst_cf_side_read (GstAllocator *allocator, GstCfRouter *router,
    CfCall call, GstBuffer *side, GError **error);
