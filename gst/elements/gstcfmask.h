/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pixels that cudabox's zones cover, kept from frame to frame. */
#pragma once

#include <gst/video/video.h>

typedef struct _GstCfMask GstCfMask;

GstCfMask *gst_cf_mask_new (void);
void gst_cf_mask_free (GstCfMask *mask);

/* Only keeps @text, which may be NULL, so it can be called with a lock held. */
void gst_cf_mask_set_zones (GstCfMask *mask, const char *text);

/* The mask in a buffer of @info, as an array of CfRect that may overlap or be
 * empty. It belongs to @mask. Fails for as long as the zones have a mistake. */
const GArray *gst_cf_mask_get_rects (
    GstCfMask *mask, const GstVideoInfo *info, GError **error);
