/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/ops/windows.h"

#define MAX_SPECKS 150
#define MAX_REGIONS_TOLD 5

static void
add_specks (Case *test, GArray *regions, int width, int height)
{
  for (int i = case_int (test, 30, MAX_SPECKS); i > 0; i--) {
    CfRect rect = case_rect (test, width, height);

    rect.width = MIN (rect.width, 9);
    rect.height = MIN (rect.height, 9);
    g_array_append_val (regions, rect);
  }
}

/* A ragged shape in rectangles of one row, as a polygon is given. */
static void
add_rows (Case *test, GArray *regions, int width, int height)
{
  CfRect bounds = case_rect (test, width, height);

  for (int y = bounds.y; y < bounds.y + bounds.height; y++) {
    CfRect rect = case_rect (test, bounds.width, 1);

    rect.x += bounds.x;
    rect.y = y;
    g_array_append_val (regions, rect);
  }
}

GArray *
case_regions (Case *test, const RefPicture *in)
{
  GArray *regions = g_array_new (FALSE, FALSE, sizeof (CfRect));
  int width = in->info.width, height = in->info.height;

  if (!case_one_in (test, 4))
    return regions;

  if (case_one_in (test, 8))
    add_specks (test, regions, width, height);
  for (int i = case_int (test, 1, 3); i > 0; i--) {
    CfRect rect = case_rect (test, width, height);

    if (case_one_in (test, 4))
      add_rows (test, regions, width, height);
    else
      g_array_append_val (regions, rect);
  }

  for (guint i = 0; i < MIN (regions->len, MAX_REGIONS_TOLD); i++) {
    CfRect rect = g_array_index (regions, CfRect, i);

    case_tell (test, "region %u of %u: %dx%d at (%d, %d)", i + 1, regions->len,
        rect.width, rect.height, rect.x, rect.y);
  }
  return regions;
}

static int
pick_radius (Case *test, int max_radius)
{
  static const int radii[] = { 0, 1, 1, 1, 1, 2, 2, 3, 4, 7, 8, 15, 16, 31, 32,
    63, 64, 91, CF_BOX_MAX_RADIUS };
  int radius = CASE_PICK (test, radii);

  return radius > max_radius || case_one_in (test, 4)
      ? case_int (test, 0, max_radius)
      : radius;
}

CfBoxParams
case_window (Case *test, int max_radius, const GArray *regions)
{
  CfBoxParams window = { .regions = (const CfRect *) regions->data,
    .n_regions = regions->len };

  window.radius_x = pick_radius (test, max_radius);
  window.radius_y =
      case_one_in (test, 3) ? pick_radius (test, max_radius) : window.radius_x;
  window.border = case_int (test, CF_BORDER_REFLECT101, CF_BORDER_REPLICATE);
  case_tell (test, "radius %d by %d, border %d", window.radius_x,
      window.radius_y, window.border);
  return window;
}
