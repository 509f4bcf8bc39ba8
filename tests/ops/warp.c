/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/warp.h"
#include "tests/ops/choices.h"

#include <math.h>

#define MAX_PIXELS 12000

static CfLens
choose_lens (Case *test)
{
  CfLensModel model = case_int (test, CF_LENS_PINHOLE, CF_LENS_EQUIDISTANT);
  int count = model == CF_LENS_RATIONAL ? case_one_in (test, 2) ? 5 : 8 : 4;
  double k[CF_LENS_COEFFICIENTS] = { 0 };

  for (int i = 0; i < count; i++)
    k[i] = case_double (test, i < 5 ? -0.3 : 0, 0.3) / (i / 2 == 1 ? 30 : 1);
  return cf_lens_new (model, k);
}

/* The rays of the output span about two focal lengths. */
static CfWarpMap
choose_map (Case *test, const CfRect *crop, int width, int height)
{
  double angle = case_one_in (test, 2) ? 0 : case_double (test, -G_PI, G_PI);
  double span = case_double (test, 0.3, 3);
  CfHomography turn = { { { cos (angle), -sin (angle) },
      { sin (angle), cos (angle) }, { 0, 0, 1 } } };

  /* This tips the camera, at times until it looks backwards. */
  if (case_one_in (test, 2)) {
    double tip = case_double (test, -1, 1) * (case_one_in (test, 4) ? 3 : 0.5);

    turn = cf_homography_then (turn,
        (CfHomography){ { { 1 }, { 0, cos (tip), -sin (tip) },
            { 0, sin (tip), cos (tip) } } });
  }

  CfWarpMap map = { cf_homography_then (
                        cf_homography_scale (
                            span / width, span / height, -span / 2, -span / 2),
                        turn),
    choose_lens (test),
    cf_homography_scale (crop->width / 2.0, crop->height / 2.0,
        crop->x + crop->width * case_double (test, 0.4, 0.6),
        crop->y + crop->height * case_double (test, 0.4, 0.6)) };
  case_tell (test, "to %dx%d, span %g, angle %g, depth %g, lens %d", width,
      height, span, angle, turn.row[2][2], map.lens.model);
  return map;
}

/* A point of the input must find a place in the output that shows it. A random
 * lens may show it in two places. */
static char *
check_round_trip (Case *test, const CfWarpMap *map, int width, int height)
{
  double from_x = case_double (test, 0, width);
  double from_y = case_double (test, 0, height);
  CfWarpMap narrower = *map;

  /* Near its rim, a lens hardly tells rays apart. */
  narrower.lens.max_angle = MIN (0.8 * map->lens.max_angle, 1);
  if (!cf_warp_map_to_input (&narrower, &from_x, &from_y))
    return NULL;

  double x = from_x, y = from_y;
  if (cf_warp_map_to_output (map, &x, &y) &&
      cf_warp_map_to_input (map, &x, &y) &&
      hypot (x - from_x, y - from_y) < 0.01)
    return NULL;
  return g_strdup_printf (
      "(%g, %g) came back as (%g, %g)", from_x, from_y, x, y);
}

void
check_warp (Case *test)
{
  static const CfScaleMethod methods[] = { CF_SCALE_LINEAR, CF_SCALE_LINEAR,
    CF_SCALE_LINEAR, CF_SCALE_NEAREST, CF_SCALE_CUBIC };
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  CfWarpParams params = { .crop = { 0, 0, in->info.width, in->info.height } };
  int width, height;

  case_size_up_to (test, MAX_PIXELS, &width, &height);
  if (case_one_in (test, 4))
    params.crop = case_rect (test, in->info.width, in->info.height);
  params.map = choose_map (test, &params.crop, width, height);
  params.method = CASE_PICK (test, methods);
  params.border_color = case_paint_color (test);
  params.replicates =
      cf_warp_map_get_affine (&params.map, &(CfHomography){ 0 }) &&
      case_one_in (test, 2);
  case_tell (test, "crop %dx%d at (%d, %d), method %d, replicates %d",
      params.crop.width, params.crop.height, params.crop.x, params.crop.y,
      params.method, params.replicates);

  /* The blank picture only gives the output's size. */
  g_autoptr (RefPicture) blank =
      ref_picture_new_like (in, test->format, width, height);
  g_autoptr (RefPicture) out =
      case_filter (test, cf_warp (NULL, NULL, &params), in, blank, G_MAXUINT16);
  if (out)
    case_fail (test, "the result", ref_warp_judge (in, out, &params));
  case_fail (
      test, "the inverse", check_round_trip (test, &params.map, width, height));
}
