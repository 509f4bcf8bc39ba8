/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/scale.h"

#include <math.h>

/* The weights of consecutive source samples in one target sample. */
typedef struct {
  int first, count;
  double *weight;
} Window;

static double
sinc (double t)
{
  return t == 0 ? 1 : sin (G_PI * t) / (G_PI * t);
}

/* The weight, not yet normalised, of source sample @i in target sample @x. */
static double
weight_of (CfScaleMethod method, int i, int x, int source, int target)
{
  double ratio = (double) source / target;
  double distance = fabs (i + 0.5 - (x + 0.5) * ratio);
  double t = distance / MAX (ratio, 1);

  switch (method) {
    case CF_SCALE_NEAREST:
      return i == (2LL * x + 1) * source / (2LL * target);
    case CF_SCALE_LINEAR:
      return MAX (1 - distance, 0);
    case CF_SCALE_AREA:
      return fmax (fmin (i + 1, (x + 1) * ratio) - fmax (i, x * ratio), 0);
    case CF_SCALE_CUBIC:
      if (t < 1)
        return (1.5 * t - 2.5) * t * t + 1;
      return t < 2 ? ((-0.5 * t + 2.5) * t - 4) * t + 2 : 0;
    default:
      return t < 3 ? sinc (t) * sinc (t / 3) : 0;
  }
}

static Window
window_of (CfScaleMethod method, int x, int source, int target)
{
  double ratio = (double) source / target, centre = (x + 0.5) * ratio;
  double reach = 3 * MAX (ratio, 1) + 1, total = 0;
  int first = MAX (centre - reach, 0), last = MIN (centre + reach, source - 1);

  while (weight_of (method, first, x, source, target) == 0)
    first++;
  while (weight_of (method, last, x, source, target) == 0)
    last--;

  Window window = { first, last - first + 1, g_new (double, last - first + 1) };
  for (int i = 0; i < window.count; i++) {
    window.weight[i] = weight_of (method, first + i, x, source, target);
    total += window.weight[i];
  }
  for (int i = 0; i < window.count; i++)
    window.weight[i] /= total;
  return window;
}

/* Returns @width by @height samples, neither rounded nor clamped. */
static double *
resize (const RefComponent *in, int width, int height, CfScaleMethod method)
{
  double *out = g_malloc0_n ((gsize) width * height, sizeof *out);
  Window *columns = g_new (Window, width);

  for (int x = 0; x < width; x++)
    columns[x] = window_of (method, x, in->width, width);

  for (int y = 0; y < height; y++) {
    Window rows = window_of (method, y, in->height, height);
    double *line = g_new0 (double, in->width);

    for (int i = 0; i < rows.count; i++) {
      for (int x = 0; x < in->width; x++)
        line[x] += rows.weight[i] *
            in->codes[(gsize) (rows.first + i) * in->width + x];
    }
    for (int x = 0; x < width; x++) {
      for (int i = 0; i < columns[x].count; i++)
        out[(gsize) y * width + x] +=
            columns[x].weight[i] * line[columns[x].first + i];
    }
    g_free (line);
    g_free (rows.weight);
  }

  for (int x = 0; x < width; x++)
    g_free (columns[x].weight);
  g_free (columns);
  return out;
}

/* Output codes for each input code, without the gain map. */
static double
slope (const RefPicture *in, const RefPicture *out, const CfScaleParams *params)
{
  double span = ref_picture_white (out) - ref_picture_black (out);

  if (params->stretch)
    return span / (params->high - params->low);
  return params->gain * span /
      (ref_picture_white (in) - ref_picture_black (in));
}

/* The mean factor of the pixels that a sample covers. */
static double
map_factor (const CfGainMap *map, const RefComponent *component, int x, int y)
{
  double sum = 0;
  int count = 0;

  for (int v = y << component->y_shift; v >> component->y_shift == y; v++) {
    for (int u = x << component->x_shift; u >> component->x_shift == x; u++) {
      if (u < map->width && v < map->height) {
        sum += map->factors[(gsize) v * map->width + u];
        count++;
      }
    }
  }
  return sum / count;
}

static double
scale_value (const RefPicture *in, const RefPicture *out, int c, int x, int y,
    double value, const CfScaleParams *params)
{
  const CfGainMap *map = params->gain_map;
  double gain = slope (in, out, params);

  if (c == 3)
    return value;
  if (map)
    gain *= map_factor (map, &out->component[c], x, y);
  if (ref_picture_is_chroma (in, c))
    return (value - ref_picture_neutral (in)) * gain + ref_picture_neutral (in);
  if (params->stretch)
    return (value - params->low) * gain + ref_picture_black (out);
  return (value - ref_picture_black (in)) * gain + ref_picture_black (out) +
      params->offset;
}

static CfRect
picture_rect (const RefPicture *out, const CfScaleParams *params)
{
  if (params->picture.width > 0)
    return params->picture;
  return (CfRect){ 0, 0, out->info.width, out->info.height };
}

static void
scale_component (
    const RefPicture *in, RefPicture *out, int c, const CfScaleParams *params)
{
  CfRect rect = picture_rect (out, params);
  int x_shift = out->component[c].x_shift, y_shift = out->component[c].y_shift;
  int left = rect.x >> x_shift, top = rect.y >> y_shift;
  int width = GST_VIDEO_SUB_SCALE (x_shift, rect.width);
  int height = GST_VIDEO_SUB_SCALE (y_shift, rect.height);
  int in_max = ref_picture_max_code (in), out_max = ref_picture_max_code (out);
  double *resized = resize (&in->component[c], width, height, params->method);

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      double value = CLAMP (resized[(gsize) y * width + x], 0, in_max);

      value = scale_value (in, out, c, left + x, top + y, value, params);
      REF_CODE (out, c, left + x, top + y) = rint (CLAMP (value, 0, out_max));
    }
  }
  g_free (resized);
}

RefPicture *
ref_scale (const RefPicture *in, GstVideoFormat format, int width, int height,
    const CfScaleParams *params)
{
  RefPicture *out = ref_picture_new_like (in, format, width, height);
  gboolean lacks_alpha = GST_VIDEO_INFO_HAS_ALPHA (&out->info) &&
      !GST_VIDEO_INFO_HAS_ALPHA (&in->info);

  for (int c = 0; c < out->n_components; c++) {
    int border = ref_picture_is_chroma (out, c) ? ref_picture_neutral (out)
                                                : ref_picture_black (out);

    ref_picture_fill_component (
        out, c, c == 3 ? ref_picture_max_code (out) : border);
    if (c < in->n_components && !(c == 3 && lacks_alpha))
      scale_component (in, out, c, params);
  }
  return out;
}

int
ref_scale_tolerance (
    const RefPicture *in, const RefPicture *out, const CfScaleParams *params)
{
  const CfGainMap *map = params->gain_map;
  CfRect rect = picture_rect (out, params);
  gboolean picks_samples = params->method == CF_SCALE_NEAREST ||
      (rect.width == in->info.width && rect.height == in->info.height);
  gboolean keeps_values =
      !params->stretch && !map && params->gain == 1 && params->offset == 0;
  double factor = 1;

  if (picks_samples)
    return keeps_values ? 0 : 1;

  /* A resized sample may be rounded before its value is scaled. */
  for (gsize i = 0; map && i < (gsize) map->width * map->height; i++)
    factor = fmax (factor, fabsf (map->factors[i]));
  return 1 + (int) fmin (slope (in, out, params) * factor / 2, G_MAXUINT16);
}
