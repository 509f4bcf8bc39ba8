/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gaussian.h"
#include "tests/ops/choices.h"

void
check_gaussian (Case *test)
{
  /* These range from all weight on the centre to the same weight everywhere. */
  static const double sigmas[] = { 0, 0, 0, 0.01, 0.3, 1, 10000 };
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  CfGaussianParams params = { case_window (test, in, CF_WINDOW_MAX_RADIUS) };

  params.sigma = case_one_in (test, 3)
      ? case_double (test, 0.1, params.window.radius_x + 1)
      : CASE_PICK (test, sigmas);
  case_tell (test, "sigma %.17g", params.sigma);
  case_filter_exactly (test, cf_gaussian (NULL, NULL, &params), in,
      ref_gaussian_picture (in, &params));
}
