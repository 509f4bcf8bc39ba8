/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfblobmarks.h"

#include "gst/drawing/gstcfdraw.h"
#include "gst/elements/gstcfblobfields.h"

#include <math.h>

#define OUTLINE 0xff35e0ff
/* At most this many blobs are drawn with an alarm, and as many without. More
 * would hide the picture. */
#define MAX_DRAWN 64
/* Lengths get as many decimals as suit a part of this many pixels. */
#define USUAL_LENGTH 500

typedef struct {
  gdouble pixel_size;
  struct {
    CfBlobShape shape;
    gboolean is_whole;
  } blobs[];
} Marks;

GBytes *
gst_cf_blob_marks_new (const GstCfBlobList *list, gdouble pixel_size)
{
  guint count = list->blobs->n_listed;
  gsize size = sizeof (Marks) + count * sizeof *((Marks *) NULL)->blobs;
  Marks *marks = g_malloc (size);

  marks->pixel_size = pixel_size;
  for (guint i = 0; i < count; i++) {
    marks->blobs[i].shape = cf_blobs_get_shapes (list->blobs)[i];
    marks->blobs[i].is_whole =
        !gst_cf_blob_touches_edge (list, &list->blobs->listed[i]);
  }
  return g_bytes_new_take (marks, size);
}

static const Marks *
get_marks (const GstCfReport *report)
{
  return report->marks ? g_bytes_get_data (report->marks, NULL) : NULL;
}

/* Without shapes, a blob is drawn as its bounding box. */
static CfBlobShape
get_shape (const GstCfReport *report, guint index)
{
  CfRect box = g_array_index (report->regions, GstCfRegion, index).box;

  return report->marks
      ? get_marks (report)->blobs[index].shape
      : (CfBlobShape){ 0, box.width, box.height, box.x + (box.width - 1) / 2.0,
          box.y + (box.height - 1) / 2.0 };
}

/* Finds the corners of a blob's box, widened by @margin pixels of the canvas.
 */
static void
find_corners (const CfBlobShape *shape, const GstCfReportMeta *meta,
    gdouble margin, GstCfPoint corners[4])
{
  gdouble c = cos (shape->angle * G_PI / 180);
  gdouble s = sin (shape->angle * G_PI / 180);
  GstCfPoint middle = gst_cf_report_move_point (
      meta, (GstCfPoint){ shape->middle_x, shape->middle_y });
  GstCfPoint beside = gst_cf_report_move_point (
      meta, (GstCfPoint){ shape->middle_x + 1, shape->middle_y });

  margin /= MAX (hypot (beside.x - middle.x, beside.y - middle.y), 1e-3);
  for (int i = 0; i < 4; i++) {
    gdouble along = (i == 1 || i == 2 ? 1 : -1) * (shape->length / 2 + margin);
    gdouble across = (i >= 2 ? 1 : -1) * (shape->breadth / 2 + margin);

    corners[i] = gst_cf_report_move_point (meta,
        (GstCfPoint){ shape->middle_x + 0.5 + along * c - across * s,
            shape->middle_y + 0.5 + along * s + across * c });
  }
}

/* The label goes below @box, because the tag of the blob's region is above
 * it. */
static void
label_blob (GstCfCanvas *canvas, const GstCfReport *report,
    const CfBlobShape *shape, CfRect box, const char *alarm)
{
  const Marks *marks = get_marks (report);
  const GstCfCalibration scale = { 0, USUAL_LENGTH,
    marks ? marks->pixel_size : 1, 0,
    gst_structure_get_string (report->results, "unit") };
  guint32 pale = alarm ? GST_CF_WHITE : GST_CF_PALE;
  char length[GST_CF_NUMBER_SIZE], breadth[GST_CF_NUMBER_SIZE];
  char holes[GST_CF_NUMBER_SIZE];
  GstCfWord words[] = { { alarm ? alarm : "", GST_CF_WHITE },
    { length, GST_CF_WHITE, TRUE }, { "x", pale },
    { breadth, GST_CF_WHITE, TRUE }, { scale.unit ? scale.unit : "px", pale },
    { holes, GST_CF_WHITE, TRUE },
    { shape->holes == 1 ? "hole" : "holes", pale }, { NULL } };

  gst_cf_print_sample_value (&scale, shape->length, 0, length);
  gst_cf_print_sample_value (&scale, shape->breadth, 0, breadth);
  g_snprintf (holes, sizeof holes, "%u", shape->holes);
  if (shape->holes == 0)
    words[marks ? 5 : 1].text = NULL;

  box.y += box.height + canvas->row_height + 4 * canvas->stroke;
  box.height = 0;
  gst_cf_canvas_add_label (
      canvas, words, box, alarm ? GST_CF_ALARM : GST_CF_PANEL);
}

/* An alarm's outline is wider, and lies outside that of the blob's region. */
static void
draw_blob (GstCfCanvas *canvas, const GstCfReportMeta *meta, guint index,
    const char *alarm)
{
  CfBlobShape shape = get_shape (meta->report, index);
  GstCfPoint corners[4];

  find_corners (&shape, meta, alarm ? 2 * canvas->stroke : 0, corners);
  CfRect box = gst_cf_canvas_bound (canvas, corners, G_N_ELEMENTS (corners));
  if (box.width <= 0 || box.height <= 0)
    return;

  gst_cf_canvas_add_outline (canvas, corners, G_N_ELEMENTS (corners),
      canvas->stroke * (alarm ? 2 : 1), alarm ? GST_CF_ALARM : OUTLINE,
      GST_CF_RIM);
  label_blob (canvas, meta->report, &shape, box, alarm);
}

/* Returns an array to free, with the name of each blob's first alarm or
 * NULL. */
static const char **
name_alarms (const GstCfReport *report)
{
  const char **names = g_new0 (const char *, report->regions->len);

  for (guint i = report->alarms->len; i-- > 0;) {
    const GstCfRaisedAlarm *alarm =
        &g_array_index (report->alarms, GstCfRaisedAlarm, i);

    for (guint k = 0; alarm->culprits && k < alarm->culprits->len; k++)
      names[g_array_index (alarm->culprits, guint, k)] = alarm->name;
  }
  return names;
}

void
gst_cf_draw_blobs (
    GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show)
{
  const GstCfReport *report = meta->report;
  const Marks *marks = get_marks (report);
  guint count = report->regions->len;

  if (!(show & GST_CF_SHOW_STATISTICS) || (!marks && report->alarms->len == 0))
    return;

  /* The blobs with alarms come first, so that their labels find room. */
  const char **alarms = name_alarms (report);
  for (guint i = 0, n_drawn = 0; i < count && n_drawn < MAX_DRAWN; i++) {
    if (alarms[i]) {
      draw_blob (canvas, meta, i, alarms[i]);
      n_drawn++;
    }
  }
  for (guint i = 0; marks && i < MIN (count, MAX_DRAWN); i++) {
    if (!alarms[i] && marks->blobs[i].is_whole)
      draw_blob (canvas, meta, i, NULL);
  }
  g_free (alarms);
}
