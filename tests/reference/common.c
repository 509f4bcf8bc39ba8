/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/common.h"

gint64
ref_divide (gint64 numerator, gint64 denominator)
{
  return (2 * numerator + denominator) / (2 * denominator);
}

int
ref_fold (int index, int size, CfBorder border)
{
  if (border == CF_BORDER_REPLICATE || size == 1)
    return CLAMP (index, 0, size - 1);
  while (index < 0 || index >= size)
    index = index < 0 ? -index : 2 * (size - 1) - index;
  return index;
}

gint64 *
ref_correlate (const RefComponent *in, const Taps *along_x, const Taps *along_y,
    CfBorder border)
{
  gsize width = in->width;
  gint64 *sums = g_new0 (gint64, width * in->height);
  gint64 *columns = g_new (gint64, width);
  gint64 *padded = g_new0 (gint64, width + MAX_TAPS);

  for (int y = 0; y < in->height; y++) {
    memset (columns, 0, width * sizeof *columns);
    for (int i = 0; i <= 2 * along_y->radius; i++) {
      const guint16 *row = in->samples +
          ref_fold (y + i - along_y->radius, in->height, border) * width;
      gint64 weight = along_y->weight[i];

      for (gsize x = 0; x < width; x++)
        columns[x] += weight * row[x];
    }

    for (int x = 0; x < in->width + 2 * along_x->radius; x++)
      padded[x] = columns[ref_fold (x - along_x->radius, in->width, border)];
    for (int i = 0; i <= 2 * along_x->radius; i++) {
      for (gsize x = 0; x < width; x++)
        sums[y * width + x] += along_x->weight[i] * padded[x + i];
    }
  }
  g_free (columns);
  g_free (padded);
  return sums;
}

void
ref_smooth (RefComponent *component, const Taps *along_x, const Taps *along_y,
    gint64 divisor, CfBorder border)
{
  gint64 *sums = ref_correlate (component, along_x, along_y, border);

  for (gsize i = 0; i < (gsize) component->width * component->height; i++)
    component->samples[i] = ref_divide (sums[i], divisor);
  g_free (sums);
}

/* Counts the edges that pass the centre on its left, in half pixels. */
gboolean
ref_polygon_holds (const int *corners, int n_corners, int x, int y)
{
  gboolean inside = FALSE;

  for (int i = 0; i < n_corners; i++) {
    const int *a = corners + 2 * i, *b = corners + 2 * ((i + 1) % n_corners);
    const int *upper = a[1] < b[1] ? a : b, *lower = a[1] < b[1] ? b : a;

    inside ^= upper[1] <= y && y < lower[1] &&
        (2 * (x - upper[0]) + 1) * (lower[1] - upper[1]) >=
            (2 * (y - upper[1]) + 1) * (lower[0] - upper[0]);
  }
  return inside;
}

CfArea
ref_rect_area (const CfRect *rect)
{
  return (CfArea){ *rect, rect->width * rect->height, rect, 1 };
}

gboolean
ref_area_holds (const CfArea *area, double x, double y)
{
  for (int i = 0; i < area->n_rects; i++) {
    const CfRect *rect = &area->rects[i];

    if (x >= rect->x && x < rect->x + rect->width && y >= rect->y &&
        y < rect->y + rect->height)
      return TRUE;
  }
  return FALSE;
}

guint8 *
ref_area_mask (const CfArea *area, int width, int height)
{
  guint8 *mask = g_malloc0 ((gsize) width * height);

  for (int i = 0; i < area->n_rects; i++) {
    const CfRect *rect = &area->rects[i];

    for (int y = rect->y; y < rect->y + rect->height; y++)
      memset (mask + (gsize) y * width + rect->x, 1, rect->width);
  }
  return mask;
}
