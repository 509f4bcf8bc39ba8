/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcftrackmarks.h"

#include "gst/drawing/gstcfdraw.h"

#include <math.h>

#define LINE 0xff35e0ff
/* More trails would hide the picture. */
#define MAX_TRAILS 128
/* A shape may not reach further beyond the frame than this many pixels. */
#define MAX_COORDINATE 1e6

typedef struct {
  GPtrArray *lines;
  guint n_trails;
  struct {
    gint id;
    GstCfTrail trail;
  } trails[];
} Marks;

static void
free_marks (gpointer marks)
{
  g_ptr_array_unref (((Marks *) marks)->lines);
  g_free (marks);
}

GBytes *
gst_cf_track_marks_new (const GstCfCounter *counter, const GPtrArray *objects)
{
  guint room = MIN (objects->len, MAX_TRAILS);
  Marks *marks = g_malloc (sizeof *marks + room * sizeof *marks->trails);

  *marks = (Marks){ g_ptr_array_ref (counter->lines) };
  for (guint i = 0; i < objects->len && marks->n_trails < room; i++) {
    const GstCfObject *object = objects->pdata[i];

    if (object->id && object->sight != GST_CF_OBJECT_HIDDEN) {
      marks->trails[marks->n_trails].id = object->id;
      marks->trails[marks->n_trails++].trail =
          *gst_cf_counter_get_trail (object);
    }
  }
  return g_bytes_new_with_free_func (marks, sizeof *marks, free_marks, marks);
}

static float
limit (gdouble coordinate)
{
  return CLAMP (coordinate, -MAX_COORDINATE, MAX_COORDINATE);
}

static void
add_path (GstCfCanvas *canvas, const GstCfPoint *points, int count,
    float radius, guint32 color)
{
  for (int i = 1; i < count; i++)
    gst_cf_canvas_add (canvas, GST_CF_LAYER_MARKS,
        (CfDrawShape){ CF_DRAW_LINE, color, limit (points[i - 1].x),
            limit (points[i - 1].y), limit (points[i].x), limit (points[i].y),
            radius });
}

static void
draw_trail (GstCfCanvas *canvas, const GstCfReportMeta *meta, gint id,
    const GstCfTrail *trail)
{
  static const guint32 colors[] = { 0xffffb020, 0xff3ddc84, 0xffff7ab8,
    0xffe6ee4c, 0xffc6a0ff };
  GstCfPoint points[GST_CF_TRAIL_POINTS];

  for (int i = 0; i < trail->count; i++)
    points[i] = gst_cf_report_move_point (
        meta, (GstCfPoint){ trail->points[i][0], trail->points[i][1] });
  add_path (canvas, points, trail->count, canvas->stroke / 2.0F + 0.5F,
      colors[id % G_N_ELEMENTS (colors)]);
}

/* Sets @foot to the middle of @line in the current frame. Returns a vector of
 * the length @size that points from there, at a right angle, to the side "in".
 */
static GstCfPoint
point_inwards (const GstCfReportMeta *meta, const GstCfZone *line, gdouble size,
    GstCfPoint *foot)
{
  const GstCfPoint *ends = line->corners;
  GstCfPoint middle = { (ends[0].x + ends[1].x) / 2,
    (ends[0].y + ends[1].y) / 2 };
  GstCfPoint step = { (ends[1].x - ends[0].x) / 1000,
    (ends[1].y - ends[0].y) / 1000 };
  GstCfPoint ahead = gst_cf_report_move_point (
      meta, (GstCfPoint){ middle.x + step.x, middle.y + step.y });
  GstCfPoint inside = gst_cf_report_move_point (
      meta, (GstCfPoint){ middle.x + step.y, middle.y - step.x });

  *foot = gst_cf_report_move_point (meta, middle);

  /* A mirror swaps the two sides. */
  GstCfPoint normal = { ahead.y - foot->y, foot->x - ahead.x };
  gdouble side =
      normal.x * (inside.x - foot->x) + normal.y * (inside.y - foot->y);
  gdouble factor =
      copysign (size, side) / MAX (hypot (normal.x, normal.y), 1e-12);
  return (GstCfPoint){ normal.x * factor, normal.y * factor };
}

static void
label_line (GstCfCanvas *canvas, const GstCfReport *report,
    const GstCfZone *line, const GstStructure *fields, const GstCfPoint ends[2])
{
  gboolean is_alarmed = gst_cf_report_has_alarm (report, line);
  guint32 pale = is_alarmed ? GST_CF_WHITE : GST_CF_PALE;
  char in[GST_CF_NUMBER_SIZE], out[GST_CF_NUMBER_SIZE];
  const GstCfWord words[] = { { line->label ? line->label : line->name,
                                  GST_CF_WHITE },
    { "in", pale }, { in, GST_CF_WHITE, TRUE }, { "out", pale },
    { out, GST_CF_WHITE, TRUE }, { NULL } };
  /* The label goes to the upper end, where it does not hide the arrow. */
  CfRect end = gst_cf_canvas_bound (canvas, &ends[ends[1].y < ends[0].y], 1);

  gst_cf_print_field (report, fields, "in", GST_CF_QUANTITY_NUMBER, in);
  gst_cf_print_field (report, fields, "out", GST_CF_QUANTITY_NUMBER, out);
  gst_cf_canvas_add_label (canvas, words, (CfRect){ end.x, end.y, 1, 1 },
      is_alarmed ? GST_CF_ALARM : GST_CF_PANEL);
}

static void
draw_line (GstCfCanvas *canvas, const GstCfReportMeta *meta,
    const GstCfZone *line, const GstStructure *fields)
{
  g_autoptr (GArray) outline =
      gst_cf_report_move_outline (meta, line->corners, 2);
  const GstCfPoint *points = (const GstCfPoint *) outline->data;
  const GstCfPoint ends[] = { points[0], points[outline->len - 1] };

  if (MAX (ends[0].x, ends[1].x) < 0 ||
      MIN (ends[0].x, ends[1].x) > canvas->width ||
      MAX (ends[0].y, ends[1].y) < 0 ||
      MIN (ends[0].y, ends[1].y) > canvas->height)
    return;

  GstCfPoint foot, step = point_inwards (meta, line, 0.6 * canvas->em, &foot);
  GstCfPoint tip = { foot.x + 3 * step.x, foot.y + 3 * step.y };
  const GstCfPoint arrow[] = { foot, tip,
    { tip.x - step.x + step.y, tip.y - step.y - step.x }, tip,
    { tip.x - step.x - step.y, tip.y - step.y + step.x } };
  const guint32 colors[] = { GST_CF_RIM,
    gst_cf_report_has_alarm (meta->report, line) ? GST_CF_ALARM : LINE };

  for (int i = 0; i < 2; i++) {
    add_path (canvas, points, outline->len, canvas->stroke + 1 - i, colors[i]);
    add_path (
        canvas, arrow, G_N_ELEMENTS (arrow), canvas->stroke + 1 - i, colors[i]);
  }
  label_line (canvas, meta->report, line, fields, ends);
}

void
gst_cf_draw_tracks (
    GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show)
{
  const Marks *marks = g_bytes_get_data (meta->report->marks, NULL);
  const GValue *totals =
      gst_structure_get_value (meta->report->results, "lines");

  for (guint i = 0; show & GST_CF_SHOW_REGIONS && i < marks->n_trails; i++)
    draw_trail (canvas, meta, marks->trails[i].id, &marks->trails[i].trail);
  for (guint i = 0; show & GST_CF_SHOW_ZONES && i < marks->lines->len; i++)
    draw_line (canvas, meta, marks->lines->pdata[i],
        gst_value_get_structure (gst_value_array_get_value (totals, i)));
}
