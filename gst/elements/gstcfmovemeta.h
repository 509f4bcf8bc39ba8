/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Metas that follow the picture through a crop, a turn and a resize. */
#pragma once

#include "gst/elements/gstcfgeometry.h"

/* Whether @meta speaks of places in the frame. */
gboolean gst_cf_meta_has_places (const GstMeta *meta);

/* Copies such a meta of @inbuf to @outbuf, unless nothing of it shows. */
void gst_cf_meta_move (GstMeta *meta, const GstCfGeometry *geometry,
    const GstVideoInfo *in, const GstVideoInfo *out, GstBuffer *inbuf,
    GstBuffer *outbuf);
