/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/median.h"
#include "tests/ops/choices.h"

void
check_median (Case *test)
{
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  CfWindowParams params = case_window (test, in, CF_MEDIAN_MAX_RADIUS);

  case_filter_exactly (
      test, cf_median (NULL, NULL, &params), in, ref_median (in, &params));
}
