/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/edges.h"
#include "tests/support/case.h"

void
check_edges (Case *test)
{
  /* Random frames saturate at a gain of 1, and 0.5 makes ties. */
  static const double gains[] = { 0, 1 / 64.0, 0.125, 0.5, 1.5, 2, 1000,
    65535 };
  static const double thresholds[] = { 0, 1 / 255.0, 0.2, 0.25, 1 };
  GstVideoFormat format = case_format (test);
  g_autoptr (RefPicture) in = case_picture (test, format);
  CfEdgesParams params = { 0 };

  params.op = case_int (test, CF_EDGES_SOBEL, CF_EDGES_SOBEL5);
  params.direction = case_one_in (test, 2)
      ? CF_EDGES_BOTH
      : case_int (test, CF_EDGES_X, CF_EDGES_Y);
  params.norm = case_one_in (test, 3) ? CF_EDGES_L2 : CF_EDGES_L1;
  params.gain = case_one_in (test, 2) ? 1
      : case_one_in (test, 2)         ? CASE_PICK (test, gains)
                                      : case_double (test, 0, 0.4);
  params.border = case_int (test, CF_BORDER_REFLECT101, CF_BORDER_REPLICATE);
  params.output = case_one_in (test, 2)
      ? CF_EDGES_STRENGTH
      : case_int (test, CF_EDGES_MASK, CF_EDGES_OVERLAY);
  params.threshold = case_one_in (test, 3) ? CASE_PICK (test, thresholds)
                                           : case_double (test, 0, 1);
  params.color = case_paint_color (test);
  params.normalize = case_one_in (test, 4);
  case_tell (test,
      "op %d, direction %d, norm %d, gain %.17g, border %d, output %d, "
      "threshold %.17g, color 0x%08x, normalize %d",
      params.op, params.direction, params.norm, params.gain, params.border,
      params.output, params.threshold, params.color, params.normalize);

  case_filter_exactly (test, cf_edges (NULL, NULL, &params), in,
      params.output == CF_EDGES_OVERLAY
          ? ref_edges (in, format, &params)
          : case_limit_gray (test,
                ref_edges (in, case_gray_output (test, format), &params)));
}
