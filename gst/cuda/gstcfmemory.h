/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is a GstMemory that holds a GstCfFrame. It uses plain video/x-raw caps:
 * our elements use its device side, and any other element just maps it. */
#pragma once

#include "gst/cuda/gstcfframe.h"
#include "gst/cuda/gstcfowner.h"

/* An allocator makes frames of one format and size, and reuses them. */
GstAllocator *gst_cf_allocator_new (GstCfContext *context,
    const GstVideoInfo *info, const GstCfTensorInfo *tensor, GstCfOwner *owner);
const GstCfFrameLayout *gst_cf_allocator_get_layout (GstAllocator *allocator);

/* If @source is not NULL, the frame takes its pixels from that buffer, and
 * copies them only where and when they are needed. */
GstMemory *gst_cf_allocator_new_memory (
    GstAllocator *allocator, GstBuffer *source);

GstCfFrame *gst_cf_memory_get_frame (GstMemory *memory);

/* Returns @buffer's frame if it is our memory, belongs to @context, and has the
 * format and size of @info. Otherwise this returns NULL. */
GstCfFrame *gst_cf_buffer_peek_frame (
    GstBuffer *buffer, GstCfContext *context, const GstVideoInfo *info);
