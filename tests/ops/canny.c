/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/canny.h"
#include "tests/support/case.h"
#include "tests/support/scenes.h"

#include <math.h>

/* Returns the typical gradient of noise, which smoothing greatly reduces. */
static double
usual_gradient (double sigma)
{
  return 420 / (1 + 2.2 * pow (sigma, 2));
}

static void
pick_thresholds (Case *test, CfCannyParams *params)
{
  static const double plain[] = { 0, 1, 4, 50, 150, 1020, 1530, 2040, 10000 };
  double usual = usual_gradient (params->sigma);

  if (case_one_in (test, 4)) {
    params->low_threshold = CASE_PICK (test, plain);
    params->high_threshold = CASE_PICK (test, plain);
  } else {
    /* Many pending peaks and few strong ones give hysteresis the most to do. */
    params->low_threshold = usual * case_double (test, 0, 1);
    params->high_threshold = usual * case_double (test, 0.5, 2.5);
  }
}

void
check_canny (Case *test)
{
  static const double sigmas[] = { 0, 0, 0, 0, 0, 1.4, 1.4, 0.05, 0.25, 0.5, 1,
    2, 10 };
  static SceneFunc *const scenes[] = { scene_draw_shapes, scene_draw_spiral,
    scene_draw_checkerboard };
  GstVideoFormat format = case_format (test);
  g_autoptr (RefPicture) in = case_picture (test, format);
  CfCannyParams params = { .low_threshold = 50, .high_threshold = 150 };

  params.sigma = case_one_in (test, 4)
      ? case_double (test, 0, case_one_in (test, 3) ? CF_CANNY_MAX_SIGMA : 2)
      : CASE_PICK (test, sigmas);
  if (case_one_in (test, 4)) {
    CASE_PICK (test, scenes) (in);
    case_tell (test, "a scene drawn over them");
  } else {
    pick_thresholds (test, &params);
  }
  params.norm = case_one_in (test, 3) ? CF_EDGES_L2 : CF_EDGES_L1;
  params.output = case_one_in (test, 3) ? CF_EDGES_OVERLAY : CF_EDGES_MASK;
  params.thickness =
      case_one_in (test, 3) ? case_int (test, 2, CF_CANNY_MAX_THICKNESS) : 1;
  params.color = case_paint_color (test);
  case_tell (test,
      "sigma %.17g, thresholds %.17g and %.17g, norm %d, output %d, "
      "thickness %d, color 0x%08x",
      params.sigma, params.low_threshold, params.high_threshold, params.norm,
      params.output, params.thickness, params.color);

  case_filter_exactly (test, cf_canny (NULL, NULL, &params), in,
      params.output == CF_EDGES_OVERLAY
          ? ref_canny (in, format, &params)
          : case_limit_gray (test,
                ref_canny (in, case_gray_output (test, format), &params)));
}
