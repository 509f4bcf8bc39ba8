/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Follows the range that cudaminmax measures, from frame to frame. */
#pragma once

#include "kernels/ops/scale/scale.h"

#include <gst/gst.h>

/* All zero at the start of a stream. */
typedef struct {
  gdouble low, high; /* 0 is black and 1 is white */
  gboolean is_known, warned;
} GstCfAutoRange;

/* Takes in what was measured of @buffer, which holds @in; the range so far has
 * the weight @smoothing. @element warns once of missing or outdated results. */
void gst_cf_auto_range_update (GstCfAutoRange *range, GstElement *element,
    GstBuffer *buffer, const CfImage *in, gdouble smoothing);

/* Makes @scale stretch the range, widened to @min_span codes, if it is known.
 */
void gst_cf_auto_range_apply (const GstCfAutoRange *range, const CfImage *in,
    gint min_span, CfScaleParams *scale);
