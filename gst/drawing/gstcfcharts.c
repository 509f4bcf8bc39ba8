/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfcharts.h"

#include <math.h>

#define BACKGROUND 0xf0080a0c
#define HEIGHT_IN_EMS 11
/* On a small frame, three scopes should still fit into one row. */
#define MIN_HEIGHTS_PER_WIDTH 5.7
#define MAX_DECIMALS 4
#define MAX_PLACES 64

void
gst_cf_axis_add (GstCfAxis *axis, gdouble place, gdouble number, int decimals)
{
  axis->place[axis->n_ticks] = place;
  gst_cf_print_number (number, decimals, axis->text[axis->n_ticks++]);
}

/* The step is 1, 2 or 5 times a power of ten. */
GstCfAxis
gst_cf_axis_new (gdouble start, gdouble end, int most)
{
  static const int multiples[] = { 1, 2, 5 };
  gdouble low = MIN (start, end), high = MAX (start, end);
  GstCfAxis axis = { 0 };

  if (!isnormal (high - low))
    return axis;

  most = CLAMP (most, 2, GST_CF_MAX_TICKS);
  int least_power = MAX (floor (log10 ((high - low) / most)), -MAX_DECIMALS);
  for (int i = 0;; i++) {
    int power = least_power + i / 3;
    gdouble step = multiples[i % 3] * pow (10, power),
            first = ceil (low / step);
    gdouble count = floor (high / step) - first + 1;

    if (count > most)
      continue;
    for (int k = 0; k < count; k++)
      gst_cf_axis_add (&axis, ((first + k) * step - start) / (end - start),
          (first + k) * step, MAX (-power, 0));
    return axis;
  }
}

int
gst_cf_axis_measure (GstCfCanvas *canvas, const GstCfAxis *axis)
{
  int width = 0;

  for (int i = 0; i < axis->n_ticks; i++) {
    const GstCfWord words[] = { { axis->text[i], 0, TRUE }, { NULL } };

    width = MAX (width, gst_cf_canvas_measure (canvas, words));
  }
  return width;
}

int
gst_cf_chart_get_hairline (const GstCfCanvas *canvas)
{
  return MAX (canvas->stroke / 2, 1);
}

void
gst_cf_axis_draw_left (GstCfCanvas *canvas, const GstCfAxis *axis, CfRect plot)
{
  int hairline = gst_cf_chart_get_hairline (canvas);

  for (int i = 0; i < axis->n_ticks; i++) {
    const GstCfWord words[] = { { axis->text[i], GST_CF_PALE, TRUE },
      { NULL } };
    int y = lrint (plot.y + (1 - CLAMP (axis->place[i], 0, 1)) * plot.height -
        hairline / 2.0);

    gst_cf_canvas_add_box (
        canvas, (CfRect){ plot.x, y, plot.width, hairline }, 0, GST_CF_GRID);
    gst_cf_canvas_write (canvas, words,
        plot.x - canvas->gap - gst_cf_canvas_measure (canvas, words),
        y - canvas->row_height / 2);
  }
}

void
gst_cf_axis_draw_below (
    GstCfCanvas *canvas, const GstCfAxis *axis, CfRect plot, const char *unit)
{
  const GstCfWord last[] = { { unit, GST_CF_PALE }, { NULL } };
  int hairline = gst_cf_chart_get_hairline (canvas), gap = canvas->gap;
  int top = plot.y + plot.height, right = plot.x + plot.width;

  gst_cf_canvas_add_box (
      canvas, (CfRect){ plot.x, top, plot.width, hairline }, 0, GST_CF_GRID);
  if (*unit && gst_cf_canvas_measure (canvas, last) < plot.width / 2) {
    right -= gst_cf_canvas_measure (canvas, last);
    gst_cf_canvas_write (canvas, last, right, top + gap / 2);
    right -= gap;
  }
  for (int i = 0; i < axis->n_ticks; i++) {
    const GstCfWord words[] = { { axis->text[i], GST_CF_PALE, TRUE },
      { NULL } };
    int width = gst_cf_canvas_measure (canvas, words);
    int x = lrint (plot.x + CLAMP (axis->place[i], 0, 1) * plot.width);
    int left = MAX (x - width / 2, plot.x - gap / 2);

    gst_cf_canvas_add_box (canvas,
        (CfRect){ x - hairline / 2, top, hairline, gap * 2 / 3 }, 0,
        GST_CF_PALE);
    if (left + width <= right + gap / 2)
      gst_cf_canvas_write (canvas, words, left, top + gap / 2);
  }
}

int
gst_cf_chart_get_height (const GstCfCanvas *canvas)
{
  return MIN (MIN (HEIGHT_IN_EMS * canvas->em, canvas->height / 3.5),
      canvas->width / MIN_HEIGHTS_PER_WIDTH);
}

/* A chart goes to the right of whatever is at the bottom already. If that row
 * is full, it goes above. */
gboolean
gst_cf_chart_begin (GstCfCanvas *canvas, CfRect *box)
{
  int gap = canvas->gap, n_places = 1;
  GstCfPoint places[MAX_PLACES] = { { 2 * gap,
      canvas->height - box->height - 2 * gap } };

  for (int above = 0; above < 2; above++) {
    for (guint i = 0; i < canvas->taken->len && n_places < MAX_PLACES; i++) {
      const CfRect *other = &g_array_index (canvas->taken, CfRect, i);
      GstCfPoint place = { other->x + other->width + gap,
        other->y + other->height - box->height };

      if (above)
        place = (GstCfPoint){ other->x, other->y - gap - box->height };
      if (other->y + other->height > canvas->height * 2 / 3 &&
          place.x + box->width + gap <= canvas->width)
        places[n_places++] = place;
    }
  }
  if (gst_cf_chart_get_height (canvas) < 4 * canvas->em ||
      !gst_cf_canvas_place (canvas, box, places, n_places))
    return FALSE;
  gst_cf_canvas_add_box (canvas, *box, canvas->em / 3, BACKGROUND);
  return TRUE;
}
