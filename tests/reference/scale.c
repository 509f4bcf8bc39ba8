/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/scale.h"

#include "tests/reference/resample.h"

#include <math.h>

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
  CfRect whole = { 0, 0, in->info.width, in->info.height };
  CfRect size = { 0, 0, rect.width, rect.height };
  double *resized = ref_resample (&in->component[c],
      (RefGrid[]){ ref_grid (&in->info, c, &whole, 0),
          ref_grid (&in->info, c, &whole, 1) },
      (CfOrientation){ 0 },
      (RefGrid[]){ ref_grid (&in->info, c, &size, 0),
          ref_grid (&in->info, c, &size, 1) },
      params->method);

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
