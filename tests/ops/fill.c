/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/fill.h"
#include "tests/ops/choices.h"

void
check_fill (Case *test)
{
  static const guint32 alphas[] = { 0, 1, 128, 254, 255, 255 };
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  CfWindowParams where = case_regions (test, in);
  CfFillParams params = { g_rand_int (test->random), where.regions,
    where.n_regions };

  if (case_one_in (test, 2))
    params.color = CASE_PICK (test, alphas) << 24 | params.color >> 8;
  case_tell (test, "color 0x%08x", params.color);
  case_filter_exactly (
      test, cf_fill (NULL, NULL, &params), in, ref_fill (in, &params));
}
