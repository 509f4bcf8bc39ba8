/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/box.h"
#include "tests/ops/windows.h"

void
check_box (Case *test)
{
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  g_autoptr (GArray) regions = case_regions (test, in);
  CfBoxParams params = case_window (test, CF_BOX_MAX_RADIUS, regions);

  case_filter_exactly (
      test, cf_box (NULL, NULL, &params), in, ref_box (in, &params));
}
