/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/box.h"
#include "tests/ops/choices.h"

void
check_box (Case *test)
{
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  CfWindowParams params = case_window (test, in, CF_WINDOW_MAX_RADIUS);

  case_filter_exactly (
      test, cf_box (NULL, NULL, &params), in, ref_box (in, &params));
}
