/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Follows the range that cudaminmax measures, from frame to frame. */
#pragma once

#include "kernels/ops/convert/convert.h"

#include <gst/gst.h>

/* The structure is all zeros at the start of a stream. */
typedef struct {
  gdouble low, high; /* On their scale, 0 is black and 1 is white. */
  gboolean is_known, warned;
} GstCfAutoRange;

/* Updates the range from the statistics on @buffer, which holds @in. The
 * previous range has the weight @smoothing. @element warns once if the
 * statistics are missing or outdated. */
void gst_cf_auto_range_update (GstCfAutoRange *range, GstElement *element,
    GstBuffer *buffer, const CfImage *in, gdouble smoothing);

/* Makes @scale stretch the range, if that is known. The range is first widened
 * to at least @min_span sample values. */
void gst_cf_auto_range_apply (const GstCfAutoRange *range, const CfImage *in,
    gint min_span, CfScaleParams *scale);
