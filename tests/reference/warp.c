/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/warp.h"

#include "tests/reference/gray.h"

#include <math.h>

#define FAR_AWAY 1e6

/* A place is in samples of one component, from the centre of the first. */
typedef struct {
  double x, y;
  double angle; /* The ray is this far from the lens's axis. */
} Place;

/* These are the formulas of OpenCV's manual. */
static Place
pass_lens (const CfLens *lens, double x, double y, double z)
{
  const double *k = lens->k;
  double angle = atan2 (hypot (x, y), z);

  if (lens->model == CF_LENS_EQUIDISTANT) {
    double radius = angle + k[0] * pow (angle, 3) + k[1] * pow (angle, 5) +
        k[2] * pow (angle, 7) + k[3] * pow (angle, 9);

    return (Place){ radius * cos (atan2 (y, x)), radius * sin (atan2 (y, x)),
      angle };
  }
  if (z <= 0)
    return (Place){ FAR_AWAY, FAR_AWAY };

  x /= z;
  y /= z;
  if (lens->model == CF_LENS_PINHOLE)
    return (Place){ x, y, -1 };

  double r2 = x * x + y * y, r4 = r2 * r2, r6 = r4 * r2;
  double gain = (1 + k[0] * r2 + k[1] * r4 + k[4] * r6) /
      (1 + k[5] * r2 + k[6] * r4 + k[7] * r6);
  return (Place){ x * gain + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x),
    y * gain + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y, angle };
}

static double
dot (const double row[3], double x, double y)
{
  return row[0] * x + row[1] * y + row[2];
}

static Place
find_place (const RefPicture *in, int c, const CfWarpMap *map, int x, int y)
{
  double width = 1 << in->component[c].x_shift;
  double height = 1 << in->component[c].y_shift;
  double first_x = ref_is_cosited (&in->info, c, 0) ? 0.5 : width / 2;
  double first_y = ref_is_cosited (&in->info, c, 1) ? 0.5 : height / 2;
  double out_x = first_x + x * width, out_y = first_y + y * height;
  Place place = pass_lens (&map->lens, dot (map->to_ray.row[0], out_x, out_y),
      dot (map->to_ray.row[1], out_x, out_y),
      dot (map->to_ray.row[2], out_x, out_y));
  double in_x = dot (map->to_input.row[0], place.x, place.y);
  double in_y = dot (map->to_input.row[1], place.x, place.y);

  return (Place){ CLAMP ((in_x - first_x) / width, -FAR_AWAY, FAR_AWAY),
    CLAMP ((in_y - first_y) / height, -FAR_AWAY, FAR_AWAY), place.angle };
}

static double
border_value (const RefPicture *in, int c, const CfWarpParams *params)
{
  if (c < 3)
    return ref_color_value (in, c, params->border_color);
  return ref_picture_max_value (in) *
      (GST_VIDEO_INFO_HAS_ALPHA (&in->info)
              ? (params->border_color >> 24) / 255.0
              : 1);
}

static double
tap (const RefPicture *in, int c, const CfWarpParams *params, int x, int y)
{
  const RefComponent *component = &in->component[c];
  const CfRect *crop = &params->crop;
  int near_x = CLAMP (x, crop->x >> component->x_shift,
      (crop->x + crop->width - 1) >> component->x_shift);
  int near_y = CLAMP (y, crop->y >> component->y_shift,
      (crop->y + crop->height - 1) >> component->y_shift);

  return params->replicates || (near_x == x && near_y == y)
      ? REF_SAMPLE (in, c, near_x, near_y)
      : border_value (in, c, params);
}

/* The tap lies @t samples after the position. */
static double
weigh (CfScaleMethod method, double t)
{
  if (method == CF_SCALE_NEAREST)
    return t > -0.5 && t <= 0.5;

  t = fabs (t);
  if (method == CF_SCALE_LINEAR)
    return MAX (1 - t, 0);
  return t < 1 ? 1.5 * t * t * t - 2.5 * t * t + 1
               : -0.5 * t * t * t + 2.5 * t * t - 4 * t + 2;
}

static double
value_at (
    const RefPicture *in, int c, const CfWarpParams *params, double x, double y)
{
  double sum = 0;

  for (int row = floor (y) - 1; row <= y + 2; row++) {
    for (int column = floor (x) - 1; column <= x + 2; column++) {
      double weight =
          weigh (params->method, column - x) * weigh (params->method, row - y);

      sum += weight != 0 ? weight * tap (in, c, params, column, row) : 0;
    }
  }
  return CLAMP (sum, 0, ref_picture_max_value (in));
}

RefPicture *
ref_warp (
    const RefPicture *in, int width, int height, const CfWarpParams *params)
{
  RefPicture *out = ref_picture_new_like (
      in, GST_VIDEO_INFO_FORMAT (&in->info), width, height);

  for (int c = 0; c < out->n_components; c++) {
    for (int y = 0; y < out->component[c].height; y++) {
      for (int x = 0; x < out->component[c].width; x++) {
        Place at = find_place (in, c, &params->map, x, y);
        double value = at.angle >= params->map.lens.max_angle
            ? border_value (in, c, params)
            : value_at (
                  in, c, params, rint (32 * at.x) / 32, rint (32 * at.y) / 32);

        REF_SAMPLE (out, c, x, y) = floor (value + 0.5);
      }
    }
  }
  return out;
}

static gboolean
is_right (const RefPicture *in, int c, const CfWarpParams *params, Place at,
    int value)
{
  double excess = at.angle - params->map.lens.max_angle;

  /* At the rim of the lens, rounding decides. */
  if (excess > -1e-5 && fabs (value - border_value (in, c, params)) <= 1)
    return TRUE;
  for (int i = 0; excess < 1e-5 && i < 9; i++) {
    int step_x = (i + 1) % 3 - 1, step_y = (i / 3 + 1) % 3 - 1;
    double x = (rint (32 * at.x) + step_x) / 32;
    double y = (rint (32 * at.y) + step_y) / 32;

    if (fabs (x - at.x) <= 1 / 32.0 && fabs (y - at.y) <= 1 / 32.0 &&
        fabs (value - value_at (in, c, params, x, y)) <= 1)
      return TRUE;
  }
  return FALSE;
}

char *
ref_warp_judge (
    const RefPicture *in, const RefPicture *out, const CfWarpParams *params)
{
  for (int c = 0; c < out->n_components; c++) {
    for (int y = 0; y < out->component[c].height; y++) {
      for (int x = 0; x < out->component[c].width; x++) {
        Place at = find_place (in, c, &params->map, x, y);

        if (!is_right (in, c, params, at, REF_SAMPLE (out, c, x, y)))
          return g_strdup_printf ("component %d is %d at (%d, %d), and the "
                                  "input is %.2f at (%.3f, %.3f)",
              c, REF_SAMPLE (out, c, x, y), x, y,
              value_at (in, c, params, at.x, at.y), at.x, at.y);
      }
    }
  }
  return out->stray_bits ? g_strdup ("a sample has stray bits") : NULL;
}
