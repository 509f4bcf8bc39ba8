/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/box.h"
#include "tests/support/case.h"

#define MAX_REGIONS 40

static int
pick_radius (Case *test)
{
  static const int radii[] = { 0, 1, 1, 1, 1, 2, 2, 3, 4, 7, 8, 15, 16, 31, 32,
    63, 64, 91, CF_BOX_MAX_RADIUS };

  return case_one_in (test, 4) ? case_int (test, 0, CF_BOX_MAX_RADIUS)
                               : CASE_PICK (test, radii);
}

void
check_box (Case *test)
{
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  CfBoxParams params = { 0 };
  CfRect regions[MAX_REGIONS];

  params.radius_x = pick_radius (test);
  params.radius_y =
      case_one_in (test, 3) ? pick_radius (test) : params.radius_x;
  params.border = case_int (test, CF_BORDER_REFLECT101, CF_BORDER_REPLICATE);
  case_tell (test, "radius %d by %d, border %d", params.radius_x,
      params.radius_y, params.border);

  if (case_one_in (test, 4)) {
    params.regions = regions;
    params.n_regions =
        case_one_in (test, 10) ? MAX_REGIONS : case_int (test, 1, 3);
    for (int i = 0; i < params.n_regions; i++) {
      CfRect *rect = &regions[i];

      *rect = case_rect (test, in->info.width, in->info.height);
      if (params.n_regions == MAX_REGIONS) {
        rect->width = MIN (rect->width, 9);
        rect->height = MIN (rect->height, 9);
      }
      case_tell (test, "region %dx%d at (%d, %d)", rect->width, rect->height,
          rect->x, rect->y);
    }
  }
  case_filter_exactly (
      test, cf_box (NULL, NULL, &params), in, ref_box (in, &params));
}
