/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfmatchmarks.h"

#include "gst/drawing/gstcfdraw.h"

#define DOT 0xff3ddc84
#define TRAIL 0xffffb020
#define RIM 0xb0000000

/* More trails would hide the picture once it has moved far. */
#define MAX_TRAILS 64

/* Returns the centre of the pixel whose x and y are at @index in @points,
 * mapped to the current frame. */
static GstCfPoint
read_point (const GstCfReportMeta *meta, const GValue *points, guint index)
{
  return gst_cf_report_move_point (meta,
      (GstCfPoint){
          g_value_get_int (gst_value_array_get_value (points, index)) + 0.5,
          g_value_get_int (gst_value_array_get_value (points, index + 1)) +
              0.5 });
}

static void
add_line (GstCfCanvas *canvas, GstCfPoint from, GstCfPoint to, float radius,
    guint32 color)
{
  gst_cf_canvas_add (canvas, GST_CF_LAYER_MARKS,
      (CfDrawShape){ CF_DRAW_LINE, color, from.x, from.y, to.x, to.y, radius });
}

static void
draw_points (
    GstCfCanvas *canvas, const GstCfReportMeta *meta, const GValue *points)
{
  guint count = gst_value_array_get_size (points) / 4;
  guint n_trails = MIN (count, MAX_TRAILS);
  float radius = canvas->stroke + 1;

  for (guint i = 0; i < n_trails; i++) {
    guint index = 4 * (i * count / n_trails);

    add_line (canvas, read_point (meta, points, index),
        read_point (meta, points, index + 2), canvas->stroke / 2.0F, TRAIL);
  }
  for (guint i = 0; i < count; i++) {
    GstCfPoint at = read_point (meta, points, 4 * i + 2);

    add_line (canvas, at, at, radius + 1, RIM);
    add_line (canvas, at, at, radius, DOT);
  }
}

static void
add_note (GstCfCanvas *canvas, const GstCfWord *words)
{
  gst_cf_canvas_add_label (canvas, words,
      (CfRect){ 2 * canvas->gap, canvas->height - canvas->gap, 1, 1 },
      GST_CF_PANEL);
}

/* The counts show whether the picture has too little detail, or another
 * scene. */
static void
draw_lack (GstCfCanvas *canvas, const GstCfReport *report)
{
  char features[GST_CF_NUMBER_SIZE] = "", matches[GST_CF_NUMBER_SIZE] = "";
  const GstCfWord words[] = { { "No estimate:", TRAIL },
    { "features", GST_CF_PALE }, { features, GST_CF_WHITE, TRUE },
    { "matches", GST_CF_PALE }, { matches, GST_CF_WHITE, TRUE }, { NULL } };

  gst_cf_print_field (
      report, report->results, "features", GST_CF_QUANTITY_NUMBER, features);
  gst_cf_print_field (
      report, report->results, "matches", GST_CF_QUANTITY_NUMBER, matches);
  add_note (canvas, words);
}

/* Returns FALSE if there is no estimate. */
static gboolean
draw_estimate (GstCfCanvas *canvas, const GstStructure *results)
{
  char moved[GST_CF_NUMBER_SIZE], rotation[GST_CF_NUMBER_SIZE],
      zoom[GST_CF_NUMBER_SIZE];
  const GstCfWord words[] = { { "Moved", GST_CF_PALE },
    { moved, GST_CF_WHITE, TRUE }, { "px, angle", GST_CF_PALE },
    { rotation, GST_CF_WHITE, TRUE }, { "deg, zoom", GST_CF_PALE },
    { zoom, GST_CF_WHITE, TRUE }, { NULL } };
  gdouble displacement, angle, scale;

  if (!gst_structure_get (results, "displacement", G_TYPE_DOUBLE, &displacement,
          "angle", G_TYPE_DOUBLE, &angle, "scale", G_TYPE_DOUBLE, &scale, NULL))
    return FALSE;

  gst_cf_print_number (displacement, 1, moved);
  gst_cf_print_number (angle, 1, rotation);
  gst_cf_print_number (scale, 2, zoom);
  add_note (canvas, words);
  return TRUE;
}

void
gst_cf_draw_matches (
    GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show)
{
  const GValue *points =
      gst_structure_get_value (meta->report->results, "points");

  if (!(show & GST_CF_SHOW_MATCHES))
    return;
  draw_points (canvas, meta, points);
  if (!draw_estimate (canvas, meta->report->results))
    draw_lack (canvas, meta->report);
}
