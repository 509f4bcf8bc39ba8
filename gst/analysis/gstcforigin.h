/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A custom meta that an application adds to a frame, empty, to learn further on
 * where the picture has moved. Its `transform` is that of the analysers' metas,
 * and is absent until something moves the picture. Once no affine transform is
 * true, the field `warps` takes its place. */
#pragma once

#include "gst/analysis/gstcftransform.h"
#include "include/gstcudafilters.h"

void gst_cf_origin_register_meta (void);

gboolean gst_cf_meta_is_origin (const GstMeta *meta);

/* These copy such a meta to @outbuf, whose picture has gone through @step or
 * @map. */
void gst_cf_origin_warp (
    GstMeta *meta, const CfWarpMap *map, GstBuffer *outbuf);
void gst_cf_origin_move (
    GstMeta *meta, const GstCfTransform *step, GstBuffer *outbuf);
