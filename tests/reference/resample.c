/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/resample.h"

#include <math.h>

/* A window holds the weights of the source samples @first, @first + @way and so
 * on. */
typedef struct {
  int first, way, count;
  double *weight;
} Window;

RefGrid
ref_grid (const GstVideoInfo *info, int component, const CfRect *rect, int axis)
{
  gboolean cosited = ref_is_cosited (info, component, axis);

  if (axis == 0)
    return (RefGrid){ rect->x, rect->width, info->finfo->w_sub[component],
      cosited };
  return (
      RefGrid){ rect->y, rect->height, info->finfo->h_sub[component], cosited };
}

static double
sinc (double t)
{
  return t == 0 ? 1 : sin (G_PI * t) / (G_PI * t);
}

/* The weight is not yet normalised. Sample @i covers the positions from i to i
 * + 1. */
static double
weight_of (CfScaleMethod method, int i, double place, double ratio)
{
  double distance = fabs (i + 0.5 - place), t = distance / MAX (ratio, 1);

  switch (method) {
    case CF_SCALE_NEAREST:
      return i == (int) (place + 1e-9);
    case CF_SCALE_LINEAR:
      return MAX (1 - distance, 0);
    case CF_SCALE_AREA:
      return fmax (
          fmin (i + 1, place + ratio / 2) - fmax (i, place - ratio / 2), 0);
    case CF_SCALE_CUBIC:
      if (t < 1)
        return (1.5 * t - 2.5) * t * t + 1;
      return t < 2 ? ((-0.5 * t + 2.5) * t - 4) * t + 2 : 0;
    default:
      return t < 3 ? sinc (t) * sinc (t / 3) : 0;
  }
}

/* Returns the position of a sample, in pixels of the frame. */
static double
position (const RefGrid *grid, int sample)
{
  return (sample << grid->shift) + (grid->shift && !grid->cosited ? 1 : 0.5);
}

static Window
window_of (CfScaleMethod method, const RefGrid *from, gboolean mirrored,
    const RefGrid *to, int sample)
{
  int low = from->start >> from->shift;
  int high = (from->start + from->length - 1) >> from->shift;
  int count = high - low + 1, step = 1 << from->shift;
  double zoom = (double) from->length / to->length, total = 0;
  double ratio = zoom * (1 << to->shift) / step;
  double inside = position (to, sample) * zoom;
  double pixel = from->start + (mirrored ? from->length - inside : inside);
  double place = 0.5 +
      (mirrored ? position (from, high) - pixel
                : pixel - position (from, low)) /
          step;

  place = CLAMP (place, 0, count - 1e-6);
  double reach = 3 * MAX (ratio, 1) + 1;
  int first = MAX (place - reach, 0), last = MIN (place + reach, count - 1);
  while (weight_of (method, first, place, ratio) == 0)
    first++;
  while (weight_of (method, last, place, ratio) == 0)
    last--;

  Window window = { mirrored ? high - first : low + first, mirrored ? -1 : 1,
    last - first + 1, g_new (double, last - first + 1) };
  for (int i = 0; i < window.count; i++) {
    window.weight[i] = weight_of (method, first + i, place, ratio);
    total += window.weight[i];
  }
  for (int i = 0; i < window.count; i++)
    window.weight[i] /= total;
  return window;
}

double *
ref_resample (const RefComponent *in, const RefGrid from[2],
    CfOrientation orientation, const RefGrid to[2], CfScaleMethod method)
{
  const RefGrid *across = &to[orientation.transposes];
  const RefGrid *down = &to[!orientation.transposes];
  gsize width = GST_VIDEO_SUB_SCALE (across->shift, across->length);
  gsize height = GST_VIDEO_SUB_SCALE (down->shift, down->length);
  double *out = g_malloc0_n (width * height, sizeof *out);
  Window *columns = g_new (Window, width);

  for (gsize x = 0; x < width; x++)
    columns[x] = window_of (method, &from[0], orientation.mirrors_x, across, x);

  for (gsize y = 0; y < height; y++) {
    Window rows = window_of (method, &from[1], orientation.mirrors_y, down, y);
    double *line = g_new0 (double, in->width);

    for (int i = 0; i < rows.count; i++) {
      for (int x = 0; x < in->width; x++)
        line[x] += rows.weight[i] *
            in->samples[(gsize) (rows.first + i * rows.way) * in->width + x];
    }
    for (gsize x = 0; x < width; x++) {
      for (int i = 0; i < columns[x].count; i++)
        out[orientation.transposes ? x * height + y : y * width + x] +=
            columns[x].weight[i] * line[columns[x].first + i * columns[x].way];
    }
    g_free (line);
    g_free (rows.weight);
  }

  for (gsize x = 0; x < width; x++)
    g_free (columns[x].weight);
  g_free (columns);
  return out;
}
