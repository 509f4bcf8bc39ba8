/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/median.h"
#include "tests/ops/windows.h"

void
check_median (Case *test)
{
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  g_autoptr (GArray) regions = case_regions (test, in);
  CfBoxParams params = case_window (test, CF_MEDIAN_MAX_RADIUS, regions);

  case_filter_exactly (
      test, cf_median (NULL, NULL, &params), in, ref_median (in, &params));
}
