/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfdraw.h"

#include <math.h>

gboolean
gst_cf_draw_panel (GstCfCanvas *canvas, CfRect *box, gboolean at_top)
{
  int left = 2 * canvas->gap, right = canvas->width - box->width - left;
  int top = left, bottom = canvas->height - box->height - left;
  const GstCfPoint places[] = { { left, at_top ? top : bottom },
    { right, at_top ? top : bottom }, { left, at_top ? bottom : top },
    { right, at_top ? bottom : top } };

  if (!gst_cf_canvas_place (canvas, box, places, G_N_ELEMENTS (places)))
    return FALSE;
  gst_cf_canvas_add_box (canvas, *box, canvas->em / 3, GST_CF_PANEL);
  return TRUE;
}

void
gst_cf_draw_alarms (GstCfCanvas *canvas, const GstCfReport *report)
{
  for (guint i = 0; i < report->alarms->len; i++) {
    const GstCfWord words[] = { { "ALARM", 0xffffd9d9 },
      { g_array_index (report->alarms, GstCfRaisedAlarm, i).name,
          GST_CF_WHITE },
      { NULL } };
    CfRect box = { 0, 0,
      gst_cf_canvas_measure (canvas, words) + 4 * canvas->gap,
      canvas->row_height };
    GstCfPoint middle = { (canvas->width - box.width) / 2.0, 2 * canvas->gap };

    if (!gst_cf_canvas_place (canvas, &box, &middle, 1))
      return;
    gst_cf_canvas_add_box (canvas, box, box.height / 2.0F, GST_CF_ALARM);
    gst_cf_canvas_write (canvas, words, box.x + 2 * canvas->gap, box.y);
  }
}

typedef struct {
  GstCfWord name[2], value[3];
  char number[GST_CF_NUMBER_SIZE];
} Row;

static int
collect_rows (const GstCfReports *reports, Row *rows)
{
  GstCfReadings readings = { 0 };
  gboolean has_two_of_a_kind = FALSE;

  for (int i = 0; i < reports->count; i++) {
    for (int k = 0; k < i; k++)
      has_two_of_a_kind |=
          reports->meta[i]->report->kind == reports->meta[k]->report->kind;
  }
  for (int i = 0; i < reports->count; i++)
    gst_cf_readings_add_frame (
        &readings, reports->meta[i]->report, has_two_of_a_kind);
  for (int i = 0; i < readings.count; i++) {
    const GstCfReading *reading = &readings.reading[i];

    rows[i] = (Row){ { { reading->name, reading->color } },
      { { rows[i].number, GST_CF_WHITE, TRUE },
          { reading->unit, GST_CF_PALE } } };
    memcpy (rows[i].number, reading->number, sizeof reading->number);
  }
  return readings.count;
}

void
gst_cf_draw_statistics (GstCfCanvas *canvas, const GstCfReports *reports)
{
  Row rows[GST_CF_MAX_READINGS];
  int n_rows = collect_rows (reports, rows), names = 0, values = 0,
      gap = canvas->gap;

  /* Each value gets room for five characters, so that the panel seldom changes
   * its width. */
  for (int i = 0; i < n_rows; i++) {
    const GstCfWord widest[] = { { "000.0", 0, TRUE }, rows[i].value[1],
      { NULL } };

    names = MAX (names, gst_cf_canvas_measure (canvas, rows[i].name));
    values = MAX (values,
        gst_cf_canvas_measure (
            canvas, strlen (rows[i].number) > 5 ? rows[i].value : widest));
  }

  CfRect box = { 0, 0, names + values + 5 * gap,
    n_rows * canvas->row_height + 2 * gap };
  if (names == 0 || !gst_cf_draw_panel (canvas, &box, TRUE))
    return;
  for (int i = 0; i < n_rows; i++) {
    int y = box.y + gap + i * canvas->row_height;

    gst_cf_canvas_write (canvas, rows[i].name, box.x + 3 * gap / 2, y);
    gst_cf_canvas_write (canvas, rows[i].value,
        box.x + box.width - 3 * gap / 2 -
            gst_cf_canvas_measure (canvas, rows[i].value),
        y);
  }
}

static const GstCfSprite *
render_palette (GstCfCanvas *canvas, CfPalette palette, int width, int height)
{
  /* No UTF-8 text starts with this byte, so the key cannot clash with a
   * text. */
  const char key[] = { '\xff', '0' + palette, 0 };
  const GstCfSprite *known = gst_cf_atlas_find (&canvas->atlas, key);
  guint32 colors[CF_PALETTE_SIZE];

  if (known)
    return known;

  g_autofree guint32 *pixels = g_new (guint32, (gsize) width * height);
  cf_palette_fill (palette, colors);
  for (int i = 0; i < width * height; i++)
    pixels[i] = gst_cf_ink_convert (&canvas->ink,
        0xff000000 |
            colors[(height - 1 - i / width) * (CF_PALETTE_SIZE - 1) /
                MAX (height - 1, 1)]);
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): g_autofree */
  return gst_cf_atlas_add (&canvas->atlas, key,
      (GstCfSprite){ 0, width, height }, sizeof *pixels, (guint8 *) pixels,
      width * sizeof *pixels);
}

/* Reserves @box at the middle of the frame's right or left edge, and draws its
 * background. Returns FALSE if there is no room. */
static gboolean
draw_side_panel (GstCfCanvas *canvas, CfRect *box)
{
  gdouble top = (canvas->height - box->height) / 2.0;
  const GstCfPoint places[] = { { canvas->width - box->width - 2 * canvas->gap,
                                    top },
    { 2 * canvas->gap, top } };

  if (!gst_cf_canvas_place (canvas, box, places, G_N_ELEMENTS (places)))
    return FALSE;
  gst_cf_canvas_add_box (canvas, *box, canvas->em / 3, GST_CF_PANEL);
  return TRUE;
}

/* The bands are too narrow to label on a bar, so each gets a row. */
static void
draw_exposure_bands (GstCfCanvas *canvas)
{
  int gap = canvas->gap, row = canvas->row_height, names = 0, ranges = 0;
  Row rows[CF_N_EXPOSURE_BANDS];

  for (int i = 0; i < CF_N_EXPOSURE_BANDS; i++) {
    const CfExposureBand *band = &cf_exposure_bands[i];
    char low[GST_CF_NUMBER_SIZE], high[GST_CF_NUMBER_SIZE];

    rows[i] = (Row){ { { band->name, GST_CF_PALE } },
      { { rows[i].number, GST_CF_WHITE } } };
    g_snprintf (rows[i].number, sizeof rows[i].number, "%s-%s%%",
        g_ascii_formatd (low, sizeof low, "%g", band->low),
        g_ascii_formatd (high, sizeof high, "%g", band->high));
    names = MAX (names, gst_cf_canvas_measure (canvas, rows[i].name));
    ranges = MAX (ranges, gst_cf_canvas_measure (canvas, rows[i].value));
  }

  CfRect box = { 0, 0, names + ranges + 8 * gap,
    CF_N_EXPOSURE_BANDS * row + 2 * gap };
  if (!draw_side_panel (canvas, &box))
    return;

  int right = box.x + box.width - 9 * gap / 2;
  for (int i = 0; i < CF_N_EXPOSURE_BANDS; i++) {
    int y = box.y + gap + i * row;

    gst_cf_canvas_write (canvas, rows[i].name, box.x + 3 * gap / 2, y);
    gst_cf_canvas_write (canvas, rows[i].value,
        right - gst_cf_canvas_measure (canvas, rows[i].value), y);
    gst_cf_canvas_add_box (canvas,
        (CfRect){ right + gap, y + gap / 2, 2 * gap, row - gap }, 0,
        0xff000000 | cf_exposure_bands[i].color);
  }
}

static void
draw_color_bar (GstCfCanvas *canvas, CfPalette palette, gdouble low,
    gdouble high, const GstCfCalibration *calibration)
{
  enum {
    N_TICKS = 5
  };
  const GstCfWord unit[] = {
    { gst_cf_calibration_get_unit (calibration), GST_CF_PALE }, { NULL }
  };
  int gap = canvas->gap, row = canvas->row_height, thickness = 2 * gap;
  int length = MAX (canvas->height * 2 / 5, N_TICKS * row),
      heading = *unit->text ? row : 0;
  int text_width = gst_cf_canvas_measure (canvas, unit);
  Row ticks[N_TICKS];

  for (int i = 0; i < N_TICKS; i++) {
    ticks[i] = (Row){ .value = { { ticks[i].number, GST_CF_WHITE, TRUE } } };
    gst_cf_print_sample_value (calibration,
        high + (low - high) * i / (N_TICKS - 1), 0, ticks[i].number);
    text_width =
        MAX (text_width, gst_cf_canvas_measure (canvas, ticks[i].value));
  }

  CfRect box = { 0, 0, text_width + thickness + 4 * gap,
    heading + length + row + gap };
  if (!isfinite (high - low) || !draw_side_panel (canvas, &box))
    return;

  int right = box.x + 3 * gap / 2 + text_width, top = box.y + gap / 2 + heading;
  gst_cf_canvas_write (canvas, unit,
      right - gst_cf_canvas_measure (canvas, unit), box.y + gap / 2);
  gst_cf_canvas_add_image (canvas,
      render_palette (canvas, palette, thickness, length), right + gap,
      top + row / 2);
  for (int i = 0; i < N_TICKS; i++)
    gst_cf_canvas_write (canvas, ticks[i].value,
        right - gst_cf_canvas_measure (canvas, ticks[i].value),
        top + i * length / (N_TICKS - 1));
}

void
gst_cf_draw_scale (GstCfCanvas *canvas, CfPalette palette, gdouble low,
    gdouble high, const GstCfCalibration *calibration)
{
  if (palette == CF_PALETTE_FALSE_COLOR)
    draw_exposure_bands (canvas);
  else
    draw_color_bar (canvas, palette, low, high, calibration);
}
