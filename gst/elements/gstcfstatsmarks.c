/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file draws the results of cudaminmax on an overlay. */
#include "gst/drawing/gstcfdraw.h"
#include "gst/elements/gstcfhistogram.h"
#include "gst/elements/gstcfstatsfields.h"

#define HOT 0xffffd23c
#define COLD 0xff5ad7ff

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
  *place = gst_cf_report_move_point (meta, (GstCfPoint){ x + 0.5, y + 0.5 });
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
  gboolean shows[2], has_label[2];

  /* If a panel covers a marker, its label would point at nothing. */
  for (int is_max = 0; is_max < 2; is_max++) {
    GstCfPoint *at = &places[is_max];

    shows[is_max] = find_extreme (canvas, meta, report->results, is_max, at);
    has_label[is_max] = shows[is_max] &&
        !gst_cf_canvas_is_taken (canvas, (CfRect){ at->x, at->y });
  }

  for (int is_max = 0; is_max < 2; is_max++) {
    const GstCfPoint *at = &places[is_max];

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

    if (has_label[is_max] &&
        gst_cf_print_field (report, report->results, is_max ? "max" : "min",
            GST_CF_QUANTITY_SAMPLE_VALUE, number))
      gst_cf_canvas_add_label (canvas, words,
          (CfRect){ places[is_max].x, places[is_max].y }, GST_CF_PANEL);
  }
}

static void
draw (GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show)
{
  if (show & GST_CF_SHOW_HISTOGRAM)
    gst_cf_draw_histogram (canvas, meta->report);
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
