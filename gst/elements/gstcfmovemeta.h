/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions move metas along with a crop, a rotation and a resize. */
#pragma once

#include "gst/base/gstcfgeometry.h"

/* Returns whether @meta holds coordinates in the frame. */
gboolean gst_cf_meta_has_places (const GstMeta *meta);

/* Copies such a meta from @inbuf to @outbuf, and maps its coordinates. It is
 * dropped if it lies entirely outside the crop. */
void gst_cf_meta_move (GstMeta *meta, const GstCfGeometry *geometry,
    const GstVideoInfo *in, const GstVideoInfo *out, GstBuffer *inbuf,
    GstBuffer *outbuf);
