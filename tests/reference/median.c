/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/median.h"

#include "tests/reference/box.h"
#include "tests/reference/common.h"

#define MAX_SIDE (2 * CF_MEDIAN_MAX_RADIUS + 1)

/* The median is the largest value that at most half of @values are below. This
 * finds it bit by bit. */
static int
median_of (const guint16 *values, int count, int max_value)
{
  guint16 median = 0;

  for (int bit = (max_value + 1) / 2; bit > 0; bit /= 2) {
    guint16 candidate = median | bit, below = 0;

    for (int i = 0; i < count; i++)
      below += values[i] < candidate;
    median = below <= count / 2 ? candidate : median;
  }
  return median;
}

RefPicture *
ref_median (const RefPicture *in, const CfWindowParams *params)
{
  RefPicture *out = ref_picture_copy (in);
  int max_value = ref_picture_max_value (in);

  for (int c = 0; c < in->n_components; c++) {
    const RefComponent *each = &in->component[c];
    int radius_x = GST_VIDEO_SUB_SCALE (each->x_shift, params->radius_x);
    int radius_y = GST_VIDEO_SUB_SCALE (each->y_shift, params->radius_y);
    int *columns = g_new (int, each->width + MAX_SIDE);

    for (int x = 0; x < each->width + MAX_SIDE; x++)
      columns[x] = ref_fold (x - radius_x, each->width, params->border);

    for (int y = 0; y < each->height; y++) {
      int rows[MAX_SIDE];

      for (int v = 0; v < MAX_SIDE; v++)
        rows[v] = ref_fold (y + v - radius_y, each->height, params->border);
      for (int x = 0; x < each->width; x++) {
        guint16 window[MAX_SIDE * MAX_SIDE];
        int count = 0;

        for (int v = 0; v <= 2 * radius_y; v++) {
          for (int u = 0; u <= 2 * radius_x; u++)
            window[count++] = REF_SAMPLE (in, c, columns[x + u], rows[v]);
        }
        REF_SAMPLE (out, c, x, y) = median_of (window, count, max_value);
      }
    }
    g_free (columns);
  }
  return ref_keep_regions (in, out, params);
}
