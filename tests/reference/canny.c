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

static RefPicture *
smoothed_gray (const RefPicture *in, double sigma)
{
  g_autoptr (RefPicture) gray = ref_to_gray (in, CF_GRAY_BT601);
  int radius = (lrint (6 * sigma + 1) | 1) / 2;

  return ref_gaussian_picture (gray,
      &(CfGaussianParams){ { radius, radius, CF_BORDER_REFLECT101 }, sigma });
}

/* Returns the gradient's magnitude, which is squared for the L2 norm and 0
 * outside the frame. */
static gint64
size_at (const Gradients *gradients, int x, int y)
{
  if (x < 0 || x >= gradients->width || y < 0 || y >= gradients->height)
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

/* Adds the pixel to @edges if it is a peak above @least, and is not yet there.
 */
static void
visit (
    const Gradients *all, Point at, double least, guint8 *found, GArray *edges)
{
  if (size_at (all, at.x, at.y) > least && !found[at.y * all->width + at.x] &&
      is_peak (all, at.x, at.y)) {
    found[at.y * all->width + at.x] = TRUE;
    g_array_append_val (edges, at);
  }
}

/* Starts from every peak above @high, and walks on over those above @low. */
static GArray *
find_edges (const Gradients *all, double low, double high)
{
  GArray *edges = g_array_new (FALSE, FALSE, sizeof (Point));
  guint8 *found = g_malloc0 ((gsize) all->width * all->height);

  for (int y = 0; y < all->height; y++) {
    for (int x = 0; x < all->width; x++)
      visit (all, (Point){ x, y }, high, found, edges);
  }
  for (guint i = 0; i < edges->len; i++) {
    Point from = g_array_index (edges, Point, i);

    for (int k = 0; k < 9; k++)
      visit (all, (Point){ from.x + k % 3 - 1, from.y + k / 3 - 1 }, low, found,
          edges);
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
      REF_SAMPLE (mask, 0, x, y) = ref_picture_max_value (mask);
  }
}

RefPicture *
ref_canny (
    const RefPicture *in, GstVideoFormat format, const CfCannyParams *params)
{
  static const Taps derivative = { 1, { -1, 0, 1 } },
                    smoothing = { 1, { 1, 2, 1 } };
  g_autoptr (RefPicture) gray = smoothed_gray (in, params->sigma);
  const RefComponent *samples = &gray->component[0];
  double unit = ref_picture_max_value (gray) / 255.0;
  double low = unit * MIN (params->low_threshold, params->high_threshold);
  double high = unit * MAX (params->low_threshold, params->high_threshold);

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
