/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions check, map and share video buffers in any kind of memory. */
#pragma once

#include "kernels/core/image.h"

#include <gst/video/video.h>

/* Initialise this with zeros. While it is open, either @frame has a buffer or
 * @whole has a memory. */
typedef struct {
  GstVideoFrame frame;
  GstMapInfo whole;
  CfImage image;
} GstCfMapping;

gboolean gst_cf_mapping_open (GstCfMapping *mapping, GstBuffer *buffer,
    const GstVideoInfo *info, GstMapFlags flags, GError **error);
void gst_cf_mapping_close (GstCfMapping *mapping);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstCfMapping, gst_cf_mapping_close)

/* Checks that @buffer really holds a whole frame of @info. */
gboolean gst_cf_buffer_check (
    GstBuffer *buffer, const GstVideoInfo *info, GError **error);

/* Returns whether the planes have the offsets and strides of @info. Spare bytes
 * may follow them. */
gboolean gst_cf_buffer_has_default_planes (
    GstBuffer *buffer, const GstVideoInfo *info);

/* Returns whether a peer that ignores GstVideoMeta reads @buffer correctly. */
gboolean gst_cf_buffer_has_default_layout (
    GstBuffer *buffer, const GstVideoInfo *info);

void gst_cf_buffer_add_default_layout (
    GstBuffer *buffer, const GstVideoInfo *info);

/* v4l2src does not pass on the stride of Bayer frames. If @buffer has no video
 * meta, and its size shows that the rows are padded, this adds a meta with that
 * stride. It takes ownership of @buffer. */
GstBuffer *gst_cf_buffer_find_bayer_stride (
    GstBuffer *buffer, const GstVideoInfo *info);

/* Keeps @original from returning to its pool, if it has one, until @sharer, a
 * new buffer that uses its memory, is gone. */
void gst_cf_buffer_keep_out_of_pool (GstBuffer *sharer, GstBuffer *original);

/* This is like gst_buffer_make_writable(), but the original buffer can still be
 * reused by its pool. */
GstBuffer *gst_cf_buffer_make_writable (GstBuffer *buffer);

/* Returns whether @caps list @feature explicitly; ANY does not count. */
gboolean gst_cf_caps_name_feature (const GstCaps *caps, const char *feature);
gboolean gst_cf_caps_have_cuda_memory (const GstCaps *caps);
/* This takes ownership of @caps. */
GstCaps *gst_cf_caps_drop_cuda_memory (GstCaps *caps);
