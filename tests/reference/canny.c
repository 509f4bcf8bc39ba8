/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/canny.h"

#include "tests/reference/edges.h"
#include "tests/reference/gaussian.h"
#include "tests/reference/gray.h"

#include <math.h>

typedef struct {
  int width, height;
  gint64 *x, *y;
  CfEdgesNorm norm;
} Gradients;

typedef struct {
  int x, y;
} Point;

static void
smooth (RefPicture *gray, double sigma)
{
  RefComponent *samples = &gray->component[0];
  int radius = (lrint (6 * sigma + 1) | 1) / 2;
  guint16 *smoothed = ref_gaussian (samples, radius, radius, sigma, sigma,
      GST_VIDEO_INFO_COMP_DEPTH (&gray->info, 0), CF_BORDER_REFLECT101);

  g_free (samples->codes);
  samples->codes = smoothed;
}

static gboolean
is_inside (const Gradients *gradients, int x, int y)
{
  return x >= 0 && x < gradients->width && y >= 0 && y < gradients->height;
}

/* Squared for the L2 norm, and 0 outside the frame. */
static gint64
size_at (const Gradients *gradients, int x, int y)
{
  if (!is_inside (gradients, x, y))
    return 0;

  gint64 gx = gradients->x[y * gradients->width + x];
  gint64 gy = gradients->y[y * gradients->width + x];
  return gradients->norm == CF_EDGES_L1 ? ABS (gx) + ABS (gy)
                                        : gx * gx + gy * gy;
}

static gboolean
is_peak (const Gradients *all, int x, int y)
{
  gint64 gx = all->x[y * all->width + x], gy = all->y[y * all->width + x];
  gint64 size = size_at (all, x, y);
  int lean = (gx < 0) == (gy < 0) ? 1 : -1;

  if (ABS (gy) * 32768 < ABS (gx) * 13573)
    return size > size_at (all, x - 1, y) && size >= size_at (all, x + 1, y);
  if (ABS (gy) * 32768 > ABS (gx) * 79109)
    return size > size_at (all, x, y - 1) && size >= size_at (all, x, y + 1);
  return size > size_at (all, x - lean, y - 1) &&
      size > size_at (all, x + lean, y + 1);
}

/* Starts from every peak above @high, and walks on over those above @low. */
static GArray *
find_edges (const Gradients *all, double low, double high)
{
  GArray *edges = g_array_new (FALSE, FALSE, sizeof (Point));
  guint8 *found = g_malloc0 ((gsize) all->width * all->height);

  for (int y = 0; y < all->height; y++) {
    for (int x = 0; x < all->width; x++) {
      if (size_at (all, x, y) > high && is_peak (all, x, y)) {
        found[y * all->width + x] = TRUE;
        g_array_append_vals (edges, &(Point){ x, y }, 1);
      }
    }
  }
  for (guint i = 0; i < edges->len; i++) {
    Point from = g_array_index (edges, Point, i);

    for (int k = 0; k < 9; k++) {
      int x = from.x + k % 3 - 1, y = from.y + k / 3 - 1;

      if (is_inside (all, x, y) && !found[y * all->width + x] &&
          size_at (all, x, y) > low && is_peak (all, x, y)) {
        found[y * all->width + x] = TRUE;
        g_array_append_vals (edges, &(Point){ x, y }, 1);
      }
    }
  }
  g_free (found);
  return edges;
}

static void
draw_square (RefPicture *mask, Point centre, int side)
{
  int left = centre.x - (side - 1) / 2, top = centre.y - (side - 1) / 2;

  for (int y = MAX (top, 0); y < MIN (top + side, mask->info.height); y++) {
    for (int x = MAX (left, 0); x < MIN (left + side, mask->info.width); x++)
      REF_CODE (mask, 0, x, y) = ref_picture_max_code (mask);
  }
}

RefPicture *
ref_canny (
    const RefPicture *in, GstVideoFormat format, const CfCannyParams *params)
{
  static const Taps derivative = { 1, { -1, 0, 1 } },
                    smoothing = { 1, { 1, 2, 1 } };
  g_autoptr (RefPicture) gray = ref_to_gray (in, CF_GRAY_BT601);
  const RefComponent *samples = &gray->component[0];
  double unit = ref_picture_max_code (gray) / 255.0;
  double low = unit * MIN (params->low_threshold, params->high_threshold);
  double high = unit * MAX (params->low_threshold, params->high_threshold);

  if (params->sigma > 0)
    smooth (gray, params->sigma);

  g_autofree gint64 *all_x =
      ref_correlate (samples, &derivative, &smoothing, CF_BORDER_REPLICATE);
  g_autofree gint64 *all_y =
      ref_correlate (samples, &smoothing, &derivative, CF_BORDER_REPLICATE);
  Gradients gradients = { samples->width, samples->height, all_x, all_y,
    params->norm };
  g_autoptr (GArray) edges = params->norm == CF_EDGES_L1
      ? find_edges (&gradients, low, high)
      : find_edges (&gradients, low * low, high * high);

  ref_picture_fill_component (gray, 0, 0);
  for (guint i = 0; i < edges->len; i++)
    draw_square (gray, g_array_index (edges, Point, i), params->thickness);
  return params->output == CF_EDGES_OVERLAY
      ? ref_paint (in, gray, params->color)
      : ref_show_gray (gray, in, format);
}
