/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the histogram that an overlay draws. Deep video often uses a small
 * part of its range, so cudaminmax counts that part again in finer bins. */
#pragma once

#include "gst/base/gstcffilter.h"
#include "gst/drawing/gstcfcanvas.h"
#include "kernels/ops/stats/stats.h"

#define GST_CF_MAX_BARS 64

typedef struct {
  /* The bars cover @step sample values each, from @first on. */
  int first, step, n_bars;
  guint32 counts[GST_CF_MAX_BARS];
} GstCfHistogram;

/* Counts the first area of @params again, over the range that its @stats show
 * to be in use. This replaces the results of the last measurement. */
gboolean gst_cf_histogram_measure (GstCfHistogram *histogram,
    GstCfFilter *filter, const CfImage *in, const CfStatsParams *params,
    CfStats stats, GError **error);

/* Returns the parameters for the @scopes of a frame that has these @stats. The
 * waveform of deep gray spans the range in use too. */
CfScopesParams gst_cf_choose_scope_levels (
    CfScopes scopes, const CfFormat *format, const CfStats *stats);

/* Draws the GstCfHistogram in the marks of @report, or else the histogram of
 * its results, if it has one. */
void gst_cf_draw_histogram (GstCfCanvas *canvas, const GstCfReport *report);
