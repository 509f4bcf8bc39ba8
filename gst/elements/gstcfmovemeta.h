/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions move metas and navigation events along with the picture. */
#pragma once

#include "gst/base/gstcfgeometry.h"

typedef struct {
  const GstVideoInfo *in, *out;
  const GstCfGeometry *geometry;
  /* If this is set, the picture goes through it. Only overlay compositions,
   * such as subtitles, then follow @geometry. */
  const CfWarpMap *warp;
} GstCfMove;

/* Returns whether the caller should copy @meta as it is. A meta that holds
 * coordinates is instead moved from @inbuf to @outbuf here, or dropped if it
 * lies outside the output. Reports are left to the caller. */
gboolean gst_cf_meta_move (
    GstMeta *meta, const GstCfMove *move, GstBuffer *inbuf, GstBuffer *outbuf);

/* Takes ownership of an upstream @event, and returns it with any pointer
 * position mapped to the input. */
GstEvent *gst_cf_event_move_back (GstEvent *event, const GstCfMove *move);
