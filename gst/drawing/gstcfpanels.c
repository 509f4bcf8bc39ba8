/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfreadouts.h"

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

  for (int i = 0; i < reports->count; i++)
    has_two_of_a_kind |= reports->meta[i]->is_earlier;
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
    pixels[i] = 0xff000000 |
        colors[(height - 1 - i / width) * (CF_PALETTE_SIZE - 1) /
            MAX (height - 1, 1)];
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): g_autofree */
  return gst_cf_atlas_add (&canvas->atlas, key,
      (GstCfSprite){ 0, width, height }, sizeof *pixels, (guint8 *) pixels,
      width * sizeof *pixels);
}

void
gst_cf_draw_scale (GstCfCanvas *canvas, CfPalette palette, gdouble low,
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
  GstCfPoint places[] = { { canvas->width - box.width - 2 * gap,
                              (canvas->height - box.height) / 2.0 },
    { 2 * gap, (canvas->height - box.height) / 2.0 } };
  if (!isfinite (high - low) ||
      !gst_cf_canvas_place (canvas, &box, places, G_N_ELEMENTS (places)))
    return;

  int right = box.x + 3 * gap / 2 + text_width, top = box.y + gap / 2 + heading;
  gst_cf_canvas_add_box (canvas, box, canvas->em / 3, GST_CF_PANEL);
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
