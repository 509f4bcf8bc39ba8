/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These private metas say that a frame has a privacy mask. An element that
 * mixes in earlier frames must forget them wherever the mask is new. */
#pragma once

#include "kernels/core/image.h"

#include <gst/video/video.h>

#define GST_CF_MASKED_MAX_RECTS 16

void gst_cf_masked_register_metas (void);

/* Notes that @rects of @buffer are masked. The caller changes @serial whenever
 * it hides them in another way. */
void gst_cf_masked_attach (
    GstBuffer *buffer, const CfRect *rects, int n_rects, guint serial);

/* Returns a hash of all masks of @buffer, which is 0 if it has none. */
guint64 gst_cf_masked_hash (GstBuffer *buffer);

/* Fills @rects so that they cover all masks, and returns how many it has used.
 * Returns -1 if the picture has been moved or scaled since it was masked. */
int gst_cf_masked_find (
    GstBuffer *buffer, CfRect rects[GST_CF_MASKED_MAX_RECTS]);
