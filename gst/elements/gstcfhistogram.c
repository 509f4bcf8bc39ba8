/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfhistogram.h"

#include "gst/drawing/gstcfcharts.h"
#include "gst/drawing/gstcfdraw.h"

#include <math.h>

/* The operation's bins have a power of two as their width. This many leave
 * enough of them to divide any range into bars of equal width. */
#define FINE_BITS 10
#define FINE_BINS (1 << FINE_BITS)
#define BAR_COLOR 0xffdde3ec

/* With clipping, far outliers such as dead pixels are left out. */
static void
find_range_in_use (const CfStats *stats, int *low, int *high)
{
  int margin = stats->high - stats->low;

  *low = MAX (stats->min, stats->low - margin);
  *high = MIN (stats->max, stats->high + margin);
}

/* The range moves in steps of an eighth, to keep the graticule still. */
CfScopesParams
gst_cf_choose_scope_levels (
    CfScopes scopes, const CfFormat *format, const CfStats *stats)
{
  CfScopesParams whole = { scopes, 0, format->depth - 8 };
  int low, high;

  if (format->family != CF_FAMILY_GRAY || stats->count == 0)
    return whole;

  find_range_in_use (stats, &low, &high);
  for (int shift = 0; shift < whole.shift; shift++) {
    int span = CF_SCOPES_LEVELS << shift, base = low - low % (span / 8);

    if (high < base + span)
      return (CfScopesParams){ scopes, base, shift };
  }
  return whole;
}

gboolean
gst_cf_histogram_measure (GstCfHistogram *histogram, GstCfFilter *filter,
    const CfImage *in, const CfStatsParams *params, CfStats stats,
    GError **error)
{
  int low, high, shift = 0;

  /* The first and the last bin take the outliers, and are not shown. */
  find_range_in_use (&stats, &low, &high);
  while ((high - low) >> shift >= FINE_BINS - 2)
    shift++;

  const CfStatsParams fine = { .channels = params->channels,
    .dark_threshold = -1,
    .n_bins = FINE_BINS,
    .bin_base = low - (1 << shift),
    .bin_bits = FINE_BITS + shift,
    .areas = params->areas,
    .n_areas = 1,
    .serial = params->serial };
  const CfStats *results =
      gst_cf_filter_measure (filter, cf_stats (in, NULL, &fine), error);
  if (!results)
    return FALSE;

  int n_bins = ((high - low) >> shift) + 1;
  int per_bar = (n_bins - 1) / MIN (params->n_bins, GST_CF_MAX_BARS) + 1;
  const uint32_t *bins = cf_stats_histogram (results, 1, FINE_BINS, 0) + 1;

  *histogram =
      (GstCfHistogram){ low, per_bar << shift, (n_bins - 1) / per_bar + 1 };
  for (int i = 0; i < n_bins; i++)
    histogram->counts[i / per_bar] += bins[i];
  return TRUE;
}

/* The square root keeps small counts visible beside a peak. */
static void
draw_bars (GstCfCanvas *canvas, const GstCfHistogram *histogram, CfRect plot)
{
  int n_bars = histogram->n_bars;
  gdouble highest = 1;

  for (int i = 0; i < n_bars; i++)
    highest = MAX (highest, histogram->counts[i]);
  for (int i = 0; i < n_bars; i++) {
    int length = ceil (sqrt (histogram->counts[i] / highest) * plot.height);
    int left = i * plot.width / n_bars, right = (i + 1) * plot.width / n_bars;

    if (length > 0)
      gst_cf_canvas_add_box (canvas,
          (CfRect){ plot.x + left, plot.y + plot.height - length,
              right - left - plot.width / n_bars / 4, length },
          0, BAR_COLOR);
  }
}

static void
draw_range_in_use (GstCfCanvas *canvas, const GstCfHistogram *histogram,
    const GstCfCalibration *calibration)
{
  int gap = canvas->gap, height = gst_cf_chart_get_height (canvas) * 2 / 3;
  CfRect plot = { .width = MAX (MIN (14 * canvas->em, canvas->width / 3.5F),
                      GST_CF_MAX_BARS),
    .height = MAX (height - canvas->row_height, canvas->row_height) };
  CfRect box = { 0, 0, plot.width + 2 * gap,
    plot.height + canvas->row_height + 2 * gap };
  gdouble edge = histogram->first - 0.5;
  gdouble start = gst_cf_calibration_apply (calibration, edge);
  gdouble end = gst_cf_calibration_apply (
      calibration, edge + histogram->n_bars * histogram->step);
  GstCfAxis axis = { 0 };

  /* Ticks are left out until their numbers no longer touch. */
  for (int most = 6; most >= 2; most--) {
    axis = gst_cf_axis_new (start, end, most);
    if (axis.n_ticks < 2 ||
        fabs (axis.place[1] - axis.place[0]) * plot.width >=
            gst_cf_axis_measure (canvas, &axis) + 2 * gap)
      break;
  }
  if (!gst_cf_draw_panel (canvas, &box, FALSE))
    return;
  plot.x = box.x + gap;
  plot.y = box.y + gap;
  draw_bars (canvas, histogram, plot);
  gst_cf_axis_draw_below (
      canvas, &axis, plot, gst_cf_calibration_get_unit (calibration));
}

static void
draw_whole_range (GstCfCanvas *canvas, const GValue *bins)
{
  int n_bins = gst_value_array_get_size (bins), gap = canvas->gap;
  GstCfHistogram histogram = { .n_bars = MIN (n_bins, GST_CF_MAX_BARS) };

  /* A bar shows the highest of its bins and not their sum, because the bars may
   * have unequal numbers of bins. */
  for (int i = 0; i < n_bins; i++) {
    guint32 *bar = &histogram.counts[i * histogram.n_bars / n_bins];
    guint32 count = g_value_get_int (gst_value_array_get_value (bins, i));

    *bar = MAX (*bar, count);
  }

  int pitch = MAX (lrintf (11 * canvas->em / histogram.n_bars), 1);
  int width = histogram.n_bars * pitch, height = 4 * canvas->em;
  CfRect box = { 0, 0, width + 2 * gap, height + 2 * gap };
  if (gst_cf_draw_panel (canvas, &box, FALSE))
    draw_bars (canvas, &histogram,
        (CfRect){ box.x + gap, box.y + gap, width, height });
}

void
gst_cf_draw_histogram (GstCfCanvas *canvas, const GstCfReport *report)
{
  const GValue *bins = gst_structure_get_value (report->results, "histogram");

  if (report->marks)
    draw_range_in_use (
        canvas, g_bytes_get_data (report->marks, NULL), &report->calibration);
  else if (bins)
    draw_whole_range (canvas, bins);
}
