/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Checking, mapping and sharing video buffers, whatever their memory. */
#pragma once

#include "kernels/core/image.h"

#include <gst/video/video.h>

/* Starts as zeros. While it is open, @frame has a buffer or @whole a memory. */
typedef struct {
  GstVideoFrame frame;
  GstMapInfo whole;
  CfImage image;
} GstCfMapping;

gboolean gst_cf_mapping_open (GstCfMapping *mapping, GstBuffer *buffer,
    const GstVideoInfo *info, GstMapFlags flags, GError **error);
void gst_cf_mapping_close (GstCfMapping *mapping);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstCfMapping, gst_cf_mapping_close)

/* Whether @buffer really holds a whole frame of @info. */
gboolean gst_cf_buffer_check (
    GstBuffer *buffer, const GstVideoInfo *info, GError **error);

/* Whether the planes lie as @info says; spare bytes may follow them. */
gboolean gst_cf_buffer_has_default_planes (
    GstBuffer *buffer, const GstVideoInfo *info);

/* Whether a peer that ignores GstVideoMeta reads @buffer correctly. */
gboolean gst_cf_buffer_has_default_layout (
    GstBuffer *buffer, const GstVideoInfo *info);

void gst_cf_buffer_add_default_layout (
    GstBuffer *buffer, const GstVideoInfo *info);

/* Keeps @original from returning to its pool, if it has one, until @sharer, a
 * new buffer that uses its memory, is gone. */
void gst_cf_buffer_keep_out_of_pool (GstBuffer *sharer, GstBuffer *original);

/* As gst_buffer_make_writable(), but the original still returns to its pool. */
GstBuffer *gst_cf_buffer_make_writable (GstBuffer *buffer);

/* ANY names no feature. */
gboolean gst_cf_caps_name_feature (const GstCaps *caps, const char *feature);
gboolean gst_cf_caps_have_cuda_memory (const GstCaps *caps);
