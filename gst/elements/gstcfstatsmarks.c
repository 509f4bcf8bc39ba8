/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file draws the results of cudaminmax on an overlay. */
#include "gst/drawing/gstcfreadouts.h"
#include "gst/elements/gstcfstatsfields.h"

#include <math.h>

#define HOT 0xffffd23c
#define COLD 0xff5ad7ff
#define MAX_BARS 64

/* Finds the place of the maximum or the minimum in the current frame. Returns
 * FALSE if there is none, or if it lies outside the frame. */
static gboolean
find_extreme (const GstCfCanvas *canvas, const GstCfReportMeta *meta,
    const GstStructure *fields, gboolean is_max, GstCfPoint *place)
{
  gint x, y;

  if (!gst_structure_get_int (fields, is_max ? "max-x" : "min-x", &x) ||
      !gst_structure_get_int (fields, is_max ? "max-y" : "min-y", &y))
    return FALSE;
  *place = gst_cf_transform_point (
      &meta->transform, (GstCfPoint){ x + 0.5, y + 0.5 });
  return place->x >= 0 && place->x < canvas->width && place->y >= 0 &&
      place->y < canvas->height;
}

/* The marker is a ring with four ticks, so the pixel itself stays visible. */
static void
add_marker (GstCfCanvas *canvas, GstCfPoint at, float radius, guint32 color)
{
  for (int is_rim = 1; is_rim >= 0; is_rim--) {
    guint32 ink = is_rim ? 0xd0000000 : color;
    float half = canvas->stroke * (is_rim ? 1.1F : 0.55F) + is_rim * 0.4F;

    gst_cf_canvas_add (canvas, GST_CF_LAYER_MARKS,
        (CfDrawShape){ CF_DRAW_RING, ink, at.x - radius, at.y - radius,
            at.x + radius, at.y + radius, half });
    for (int i = 0; i < 4; i++) {
      float x = i < 2 ? (2 * i - 1) * radius : 0,
            y = i < 2 ? 0 : (2 * i - 5) * radius;

      gst_cf_canvas_add (canvas, GST_CF_LAYER_MARKS,
          (CfDrawShape){ CF_DRAW_LINE, ink, at.x + x, at.y + y, at.x + 1.6F * x,
              at.y + 1.6F * y, half });
    }
  }
}

static void
draw_extremes (GstCfCanvas *canvas, const GstCfReportMeta *meta)
{
  const GstCfReport *report = meta->report;
  int reach = 0.8F * canvas->em;
  GstCfPoint places[2];
  gboolean shows[2];

  for (int is_max = 0; is_max < 2; is_max++) {
    GstCfPoint *at = &places[is_max];

    shows[is_max] = find_extreme (canvas, meta, report->results, is_max, at);
    if (!shows[is_max])
      continue;
    add_marker (canvas, *at, 0.45F * canvas->em, is_max ? HOT : COLD);
    gst_cf_canvas_take (
        canvas, (CfRect){ at->x - reach, at->y - reach, 2 * reach, 2 * reach });
  }

  for (int is_max = 1; is_max >= 0; is_max--) {
    char number[GST_CF_NUMBER_SIZE];
    guint32 color = is_max ? HOT : COLD;
    const GstCfWord words[] = { { number, color, TRUE },
      { gst_cf_calibration_get_unit (&report->calibration), color }, { NULL } };

    if (shows[is_max] &&
        gst_cf_print_field (report, report->results, is_max ? "max" : "min",
            GST_CF_QUANTITY_SAMPLE_VALUE, number))
      gst_cf_canvas_add_label (canvas, words,
          (CfRect){ places[is_max].x, places[is_max].y }, GST_CF_PANEL);
  }
}

static void
draw_histogram (GstCfCanvas *canvas, const GstCfReport *report)
{
  const GValue *bins = gst_structure_get_value (report->results, "histogram");
  int n_bins = bins ? gst_value_array_get_size (bins) : 0,
      n_bars = MIN (n_bins, MAX_BARS);
  gdouble bars[MAX_BARS] = { 0 }, highest = 1;

  /* A bar shows the highest of its bins and not their sum, because the bars may
   * have unequal numbers of bins. */
  for (int i = 0; i < n_bins; i++) {
    gdouble *bar = &bars[i * n_bars / n_bins];

    *bar = MAX (*bar, g_value_get_int (gst_value_array_get_value (bins, i)));
    highest = MAX (highest, *bar);
  }
  if (n_bars == 0)
    return;

  int pitch = MAX (lrintf (11 * canvas->em / n_bars), 1),
      height = 4 * canvas->em, gap = canvas->gap;
  CfRect box = { 0, 0, n_bars * pitch + 2 * gap, height + 2 * gap };
  if (!gst_cf_draw_panel (canvas, &box, FALSE))
    return;

  /* The square root keeps small counts visible beside a peak. */
  for (int i = 0; i < n_bars; i++) {
    int length = ceil (sqrt (bars[i] / highest) * height);

    if (length > 0)
      gst_cf_canvas_add_box (canvas,
          (CfRect){ box.x + gap + i * pitch, box.y + gap + height - length,
              pitch - pitch / 4, length },
          0, 0xffdde3ec);
  }
}

static void
draw (GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show)
{
  if (show & GST_CF_SHOW_HISTOGRAM)
    draw_histogram (canvas, meta->report);
  if (show & GST_CF_SHOW_STATISTICS)
    draw_extremes (canvas, meta);
}

const GstCfReportKind gst_cf_stats_kind = {
  "cudaminmax",
  GST_CF_MINMAX_META,
  .readouts = {
      { "max", GST_CF_QUANTITY_SAMPLE_VALUE, "Max", "max", HOT },
      { "mean", GST_CF_QUANTITY_SAMPLE_VALUE, "Mean" },
      { "min", GST_CF_QUANTITY_SAMPLE_VALUE, "Min", NULL, COLD },
      { "sharpness", GST_CF_QUANTITY_NUMBER, "Sharpness" },
      { "dark-fraction", GST_CF_QUANTITY_FRACTION, "Dark" },
      { "bright-fraction", GST_CF_QUANTITY_FRACTION, "Bright" },
      { "changed-fraction", GST_CF_QUANTITY_FRACTION, "Changed" },
      { "difference", GST_CF_QUANTITY_NUMBER, "Difference" },
  },
  .draw = draw,
};
