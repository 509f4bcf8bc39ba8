/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file draws the waveform, the parade and the vectorscope. The host lays
 * out their graticules, and the draw operation reads the counts. */
#include "gst/drawing/gstcfcharts.h"
#include "gst/drawing/gstcfdraw.h"
#include "kernels/pixel/color.h"
#include "kernels/ops/tone/tone.h"

#include <math.h>

#define PHOSPHOR 0xffa8ffb8
#define SKIN_LINE 0x90ffc8a0
#define SKIN_DEGREES 123

/* A trace is at 70% of its brightness where a level has this share of a
 * column's pixels, or a bin this share of the frame's chroma samples. */
#define LEVEL_SHARE (1 / 80.0)
#define BIN_SHARE (1 / 1200.0)
/* Counts saturate, so that brightness must be reached well before. */
#define MAX_BRIGHT_COUNT 8000

static void
add_trace (GstCfCanvas *canvas, CfRect box, guint32 data, gdouble bright_count,
    guint32 color)
{
  gst_cf_canvas_add (canvas, GST_CF_LAYER_READOUTS,
      (CfDrawShape){ CF_DRAW_TRACE, color, box.x, box.y, box.x + box.width,
          box.y + box.height, MIN (bright_count, MAX_BRIGHT_COUNT), data });
}

/* Returns the sample value at this @share of the waveform's height. */
static gdouble
find_value (const CfScopesParams *params, gdouble share)
{
  return params->base + share * (CF_SCOPES_LEVELS << params->shift) - 0.5;
}

/* Video has a scale in percent, and PQ one in nits. Deep gray and calibrated
 * frames are measurements, and have a scale in their own values. */
static GstCfAxis
make_graticule (const GstCfReport *report, int most_ticks)
{
  static const int nits[] = { 0, 10, 100, 1000, 10000 };
  const GstCfScopes *scopes = &report->scopes;
  const GstCfCalibration *calibration = &report->calibration;
  const CfFormat *format = &scopes->frame.format;
  gdouble bottom = find_value (&scopes->params, 0);
  gdouble top = find_value (&scopes->params, 1);
  GstCfAxis axis = { 0 };

  if (calibration->unit ||
      (format->family == CF_FAMILY_GRAY && format->depth > 8))
    return gst_cf_axis_new (gst_cf_calibration_apply (calibration, bottom),
        gst_cf_calibration_apply (calibration, top), most_ticks);

  for (int i = 0; i <= 4; i += most_ticks >= 5 ? 1 : 2) {
    gdouble signal = !scopes->is_pq
        ? i / 4.0
        : gst_video_transfer_function_encode (
              GST_VIDEO_TRANSFER_SMPTE2084, (gdouble) nits[i] / CF_PQ_PEAK);
    gdouble value =
        calibration->black + signal * (calibration->white - calibration->black);

    gst_cf_axis_add (&axis, (value - bottom) / (top - bottom),
        scopes->is_pq ? nits[i] : 25 * i, 0);
  }
  return axis;
}

/* Draws @n_traces traces side by side, from the trace @first on. */
static void
draw_waveform (
    GstCfCanvas *canvas, const GstCfReport *report, CfTrace first, int n_traces)
{
  static const guint32 colors[CF_N_TRACES] = { PHOSPHOR, 0xffff6a5e, 0xff62f070,
    0xff6aa2ff };
  const CfImage *frame = &report->scopes.frame;
  int n_columns = cf_scopes_columns (frame->width), gap = canvas->gap;
  int height = gst_cf_chart_get_height (canvas), margin = 0.75F * canvas->em;
  GstCfAxis axis =
      make_graticule (report, (height - 2 * margin) / canvas->row_height);
  int labels = gst_cf_axis_measure (canvas, &axis) + 2 * gap;
  int pitch = (n_traces == 1 ? 1.5 : 0.55) * height;
  CfRect box = { 0, 0, labels + n_traces * pitch + gap, height };

  if (!gst_cf_chart_begin (canvas, &box))
    return;

  CfRect plot = { box.x + labels, box.y + margin, n_traces * pitch,
    height - 2 * margin };
  for (int i = 0; i < n_traces; i++)
    add_trace (canvas,
        (CfRect){ plot.x + i * pitch, plot.y,
            pitch - (n_traces > 1 ? gap / 2 : 0), plot.height },
        cf_draw_trace ((first + i) * n_columns, n_columns, CF_SCOPES_LEVELS),
        LEVEL_SHARE * frame->height * frame->width / n_columns,
        colors[first + i]);
  gst_cf_axis_draw_left (canvas, &axis, plot);
}

/* Returns Cb and Cr, as x and y, of 0xRRGGBB in the matrix of @frame. */
static GstCfPoint
find_chroma (const CfImage *frame, guint32 rgb)
{
  gboolean is_yuv = frame->format.family == CF_FAMILY_YUV;
  const CfImage deep = { { CF_FAMILY_YUV, .depth = 16 },
    .kr = is_yuv ? frame->kr : 0.299F, .kb = is_yuv ? frame->kb : 0.114F };
  int values[3];

  cf_image_color_values (&deep, rgb, values);
  return (GstCfPoint){ values[1] / 65535.0 - 0.5, values[2] / 65535.0 - 0.5 };
}

/* The targets are those of colour bars at 75%. @unit is the number of pixels
 * from a chroma of -0.5 to one of 0.5. */
static void
draw_targets (
    GstCfCanvas *canvas, const CfImage *frame, GstCfPoint middle, gdouble unit)
{
  static const struct {
    const char *name;
    guint32 rgb, ink;
  } bars[] = { { "R", 0xff0000, 0xffff6a5e }, { "Y", 0xffff00, 0xfff0e050 },
    { "G", 0x00ff00, 0xff62f070 }, { "C", 0x00ffff, 0xff58e0e8 },
    { "B", 0x0000ff, 0xff6aa2ff }, { "M", 0xff00ff, 0xfff078f0 } };
  gdouble half = MAX (0.035 * unit, 2);

  for (gsize i = 0; i < G_N_ELEMENTS (bars); i++) {
    const GstCfWord name[] = { { bars[i].name, bars[i].ink }, { NULL } };
    GstCfPoint full = find_chroma (frame, bars[i].rgb);
    gdouble x = middle.x + 0.75 * unit * full.x;
    gdouble y = middle.y - 0.75 * unit * full.y;
    const GstCfPoint corners[] = { { x - half, y - half },
      { x + half, y - half }, { x + half, y + half }, { x - half, y + half } };

    for (int k = 0; k < 4; k++)
      gst_cf_canvas_add_line (canvas, corners[k], corners[(k + 1) % 4],
          gst_cf_chart_get_hairline (canvas), bars[i].ink);
    /* A letter stands beside its target, clear of the way to the middle. */
    if (unit >= 8 * canvas->em) {
      gdouble step = (half + 0.7 * canvas->em) / hypot (full.x, full.y);

      gst_cf_canvas_write (canvas, name,
          lrint (
              x + step * full.y - gst_cf_canvas_measure (canvas, name) / 2.0),
          lrint (y + step * full.x - canvas->row_height / 2.0));
    }
  }
}

static void
draw_vectorscope (GstCfCanvas *canvas, const GstCfReport *report)
{
  const CfImage *frame = &report->scopes.frame;
  const CfComponent *chroma = &frame->format.component[1];
  int side = gst_cf_chart_get_height (canvas), margin = canvas->gap / 2;
  int hairline = gst_cf_chart_get_hairline (canvas);
  CfRect box = { 0, 0, side, side };

  if (!gst_cf_chart_begin (canvas, &box))
    return;

  CfRect plot = { box.x + margin, box.y + margin, side - 2 * margin,
    side - 2 * margin };
  GstCfPoint middle = { box.x + side / 2.0, box.y + side / 2.0 };
  gdouble unit =
      (gdouble) plot.width * CF_SCOPES_BINS_PER_UNIT / CF_SCOPES_BINS;
  gdouble radius = unit / 2, skin = SKIN_DEGREES * G_PI / 180;

  gst_cf_canvas_add (canvas, GST_CF_LAYER_READOUTS,
      (CfDrawShape){ CF_DRAW_RING, GST_CF_GRID, middle.x - radius,
          middle.y - radius, middle.x + radius, middle.y + radius,
          0.75F * hairline });
  gst_cf_canvas_add_line (canvas, (GstCfPoint){ middle.x - radius, middle.y },
      (GstCfPoint){ middle.x + radius, middle.y }, hairline, GST_CF_GRID);
  gst_cf_canvas_add_line (canvas, (GstCfPoint){ middle.x, middle.y - radius },
      (GstCfPoint){ middle.x, middle.y + radius }, hairline, GST_CF_GRID);
  gst_cf_canvas_add_line (canvas, middle,
      (GstCfPoint){
          middle.x + radius * cos (skin), middle.y - radius * sin (skin) },
      hairline, SKIN_LINE);
  draw_targets (canvas, frame, middle, unit);
  add_trace (canvas, plot,
      cf_draw_trace (CF_N_TRACES * cf_scopes_columns (frame->width),
          CF_SCOPES_BINS, CF_SCOPES_BINS),
      BIN_SHARE * cf_subsampled (frame->width, chroma->x_shift) *
          cf_subsampled (frame->height, chroma->y_shift),
      PHOSPHOR);
}

const GstCfReport *
gst_cf_find_scopes (const GstCfReports *reports)
{
  const GstCfReport *last = NULL;

  for (int i = 0; i < reports->count; i++) {
    if (reports->meta[i]->report->scopes.counts)
      last = reports->meta[i]->report;
  }
  return last;
}

void
gst_cf_draw_scopes (GstCfCanvas *canvas, const GstCfReport *report)
{
  CfScopes scopes = report->scopes.params.scopes;

  if (scopes & CF_SCOPE_WAVEFORM)
    draw_waveform (canvas, report, CF_TRACE_LUMA, 1);
  if (scopes & CF_SCOPE_PARADE)
    draw_waveform (canvas, report, CF_TRACE_RED, 3);
  if (scopes & CF_SCOPE_VECTORSCOPE)
    draw_vectorscope (canvas, report);
}
