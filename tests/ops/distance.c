/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/distance.h"
#include "tests/support/case.h"

#include <math.h>

/* The reference's time grows with a line's sites times their distance. */
#define MAX_LINE_POINTS 600

/* Draws sites that are far apart: a few dots and lines, or none at all. */
static void
draw_few_sites (Case *test, RefPicture *picture, gboolean dark)
{
  static const int counts[] = { 0, 1, 1, 2, 2, 3, 5, 10, 40, 200 };
  int width = picture->info.width, height = picture->info.height;
  int white = ref_picture_max_value (picture), site = dark ? 0 : white;
  int n_dots = CASE_PICK (test, counts);
  int n_lines = case_one_in (test, 2) ? 0 : case_int (test, 1, 3);

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++)
      ref_picture_set_gray (picture, x, y, white - site);
  }
  for (int i = 0; i < n_dots; i++) {
    CfRect rect = case_rect (test, width, height);

    ref_picture_set_gray (picture, rect.x + i % 2 * (rect.width - 1),
        rect.y + i / 2 % 2 * (rect.height - 1), site);
  }
  for (int i = 0; i < n_lines; i++) {
    CfRect rect = case_rect (test, width, height);
    int n = MIN (MAX (rect.width, rect.height), MAX_LINE_POINTS);
    int slope = case_int (test, -1, 1);

    for (int k = 0; k < n; k++)
      ref_picture_set_gray (picture, rect.x + k * rect.width / n,
          rect.y + (slope < 0 ? n - 1 - k : slope * k) * rect.height / n, site);
  }
  case_tell (test, "%d dots and %d lines instead", n_dots, n_lines);
}

void
check_distance (Case *test)
{
  static const double thresholds[] = { 0, 0.01, 0.2, 0.5, 0.99, 1 };
  /* Gains that end in .5 cause rounding ties, and large gains need every bit of
   * the square root. */
  static const double gains[] = { 1, 1, 1, 0, 0.1, 0.5, 1.5, 16, 257, 1e6 };
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  CfDistanceParams params = { .threshold = 0.5 };

  params.invert = case_one_in (test, 3);
  params.gain = case_one_in (test, 3) ? exp (case_double (test, -5, 8))
                                      : CASE_PICK (test, gains);
  if (case_one_in (test, 2))
    draw_few_sites (test, in, params.invert);
  else if (case_one_in (test, 2))
    params.threshold = CASE_PICK (test, thresholds);
  else
    params.threshold = case_double (test, 0, 1);
  case_tell (test, "threshold %.17g, invert %d, gain %.17g", params.threshold,
      params.invert, params.gain);

  case_filter_exactly (test, cf_distance (NULL, NULL, &params), in,
      ref_distance (in,
          case_one_in (test, 3) ? GST_VIDEO_FORMAT_GRAY8
                                : GST_VIDEO_FORMAT_GRAY16_LE,
          &params));
}
