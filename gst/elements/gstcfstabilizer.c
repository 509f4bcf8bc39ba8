/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfstabilizer.h"

#include "gst/elements/gstcfmatchmarks.h"

#include <math.h>

/* A view is dragged along if it would lie further from the frame than this
 * share of the frame's diagonal. */
#define MAX_SMOOTH_OFFSET 0.1
#define MAX_LOCKED_OFFSET 0.25

static GstCfSimilarity
then (GstCfSimilarity first, GstCfSimilarity second)
{
  return (GstCfSimilarity){ (1 + first.turn) * (1 + second.turn) - 1,
    (1 + second.turn) * first.shift + second.shift };
}

static GstCfSimilarity
invert (GstCfSimilarity a)
{
  return (GstCfSimilarity){ 1 / (1 + a.turn) - 1, -a.shift / (1 + a.turn) };
}

static GstCfSimilarity
mix (GstCfSimilarity a, GstCfSimilarity b, gdouble share_of_b)
{
  return (GstCfSimilarity){ a.turn + share_of_b * (b.turn - a.turn),
    a.shift + share_of_b * (b.shift - a.shift) };
}

/* Returns the factor by which @view must shrink to stay within @max_offset. */
static gdouble
find_drag (GstCfSimilarity view, gdouble diagonal, gdouble max_offset)
{
  gdouble offset = cabs (view.shift) / diagonal + cabs (view.turn) / 2;

  return max_offset / MAX (offset, max_offset);
}

const GstCfReportMeta *
gst_cf_stabilizer_find_report (GstBuffer *buffer)
{
  GstCfReports reports = gst_cf_reports_find (buffer);

  for (int i = 0; i < reports.count; i++) {
    const GstCfReportMeta *meta = reports.meta[i];

    if (!meta->is_earlier &&
        g_str_equal (meta->report->kind->meta_name, GST_CF_MATCH_META))
      return meta;
  }
  return NULL;
}

/* cudamatch has taken a new reference without a comparison. If a change of size
 * has forced that, the locked view stays what it was. */
static void
restart (GstCfStabilizer *self, const GstStructure *results)
{
  GstCfStabilizer last = *self;

  *self = (GstCfStabilizer){ 0 };
  gst_structure_get (results, "width", G_TYPE_INT, &self->width, "height",
      G_TYPE_INT, &self->height, NULL);
  if (last.width > 0 &&
      (last.width != self->width || last.height != self->height))
    self->locked = (GstCfSimilarity){ last.locked.turn,
      last.locked.shift * self->width / last.width };
}

/* Moves all views along with the picture. Without an estimate, the camera is
 * taken to have stood still. */
static void
follow_motion (GstCfStabilizer *self, const GstCfReport *report)
{
  const GstCfMatchMarks *marks = g_bytes_get_data (report->marks, NULL);
  gdouble angle, scale, x, y;

  if (!marks->had_reference || self->width == 0)
    restart (self, report->results);
  if (gst_structure_get (report->results, "angle", G_TYPE_DOUBLE, &angle,
          "scale", G_TYPE_DOUBLE, &scale, "shift-x", G_TYPE_DOUBLE, &x,
          "shift-y", G_TYPE_DOUBLE, &y, NULL)) {
    GstCfSimilarity measured = { scale * cexp (I * angle * G_PI / 180) - 1,
      x + I * y };
    GstCfSimilarity step = then (invert (self->reference), measured);

    self->locked = then (self->locked, step);
    for (int i = 0; i < GST_CF_STABILIZER_STAGES; i++)
      self->stages[i] = then (self->stages[i], step);
    self->reference = measured;
  }
  if (marks->became_reference)
    self->reference = (GstCfSimilarity){ 0 };
  self->serial = report->serial;
}

/* Each stage is a first-order low-pass filter, and lags a steady pan by the
 * same distance. The last two are extrapolated so that their lags cancel. What
 * is left of the shake falls with the square of its frequency. */
static GstCfSimilarity
smooth (GstCfStabilizer *self, gdouble share, gdouble diagonal)
{
  GstCfSimilarity *stages = self->stages, frame = { 0 };

  for (int i = 0; i < GST_CF_STABILIZER_STAGES; i++)
    stages[i] = mix (stages[i], i == 0 ? frame : stages[i - 1], share);

  GstCfSimilarity view = mix (stages[2], stages[1], 3);
  GstCfSimilarity dragged =
      mix (frame, view, find_drag (view, diagonal, MAX_SMOOTH_OFFSET));
  for (int i = 0; i < GST_CF_STABILIZER_STAGES; i++) {
    stages[i].turn += dragged.turn - view.turn;
    stages[i].shift += dragged.shift - view.shift;
  }
  return dragged;
}

/* Returns @view in the coordinates of the buffer. If the frame has been warped
 * since it was measured, that is true around the centre. */
static CfHomography
move_to_buffer (
    GstCfSimilarity view, const GstCfReportMeta *meta, GstCfPoint centre)
{
  GstCfPoint origin = gst_cf_report_move_point (meta, centre);
  GstCfPoint right =
      gst_cf_report_move_point (meta, (GstCfPoint){ centre.x + 1, centre.y });
  GstCfPoint below =
      gst_cf_report_move_point (meta, (GstCfPoint){ centre.x, centre.y + 1 });
  CfHomography to_buffer = { {
      { right.x - origin.x, below.x - origin.x, origin.x },
      { right.y - origin.y, below.y - origin.y, origin.y },
      { 0, 0, 1 },
  } };
  CfHomography similarity = { {
      { 1 + creal (view.turn), -cimag (view.turn), creal (view.shift) },
      { cimag (view.turn), 1 + creal (view.turn), cimag (view.shift) },
      { 0, 0, 1 },
  } };

  return cf_homography_then (
      cf_homography_then (cf_homography_invert (to_buffer), similarity),
      to_buffer);
}

CfHomography
gst_cf_stabilizer_update (GstCfStabilizer *self, const GstCfReportMeta *meta,
    GstCfStabilize mode, gdouble smoothing, gdouble seconds)
{
  if (self->width == 0 || meta->report->serial != self->serial)
    follow_motion (self, meta->report);

  gdouble diagonal = hypot (self->width, self->height);
  gdouble share = smoothing > 0 ? -expm1 (-2 * seconds / smoothing) : 1;
  GstCfSimilarity view = smooth (self, share, diagonal);
  const GstCfMatchMarks *marks = g_bytes_get_data (meta->report->marks, NULL);

  /* Steps from frame to frame could add up until the picture is out of sight.
   */
  if (marks->became_reference)
    self->locked = mix ((GstCfSimilarity){ 0 }, self->locked,
        find_drag (self->locked, diagonal, MAX_LOCKED_OFFSET));
  return move_to_buffer (mode == GST_CF_STABILIZE_LOCK ? self->locked : view,
      meta, (GstCfPoint){ self->width / 2.0, self->height / 2.0 });
}
