/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gray, edges and box, whose results are exact. */
#include "tests/kernels/case.h"

#define MAX_REGIONS 40

static void
check_exactly (Case *test, const Operation *operation, const RefPicture *in,
    RefPicture *expected)
{
  G_GNUC_UNUSED g_autoptr (RefPicture) result =
      case_filter (test, operation, in, expected, 0);

  ref_picture_free (expected);
}

static GstVideoFormat
pick_gray_output (Case *test, GstVideoFormat in)
{
  return in != GST_VIDEO_FORMAT_GRAY16_BE && case_one_in (test, 3)
      ? in
      : ref_gray_format (in);
}

static RefPicture *
sometimes_limited (Case *test, RefPicture *expected)
{
  if (GST_VIDEO_INFO_IS_GRAY (&expected->info) && case_one_in (test, 6))
    ref_limit_gray (expected);
  return expected;
}

void
check_gray (Case *test)
{
  GstVideoFormat format =
      case_one_in (test, 25) ? GST_VIDEO_FORMAT_GRAY16_BE : case_format (test);
  g_autoptr (RefPicture) in = case_picture (test, format);
  Operation operation = { OPERATION_GRAY };
  CfGrayParams *params = &operation.gray;

  params->method = case_one_in (test, 3)
      ? CF_GRAY_BT601
      : case_int (test, CF_GRAY_BT601, CF_GRAY_ALPHA);
  case_tell (test, "method %d", params->method);
  check_exactly (test, &operation, in,
      sometimes_limited (
          test, ref_gray (in, pick_gray_output (test, format), params)));
}

/* Two equal channels put full-range chroma exactly between two codes, and
 * either would be right. */
static guint32
pick_color (Case *test)
{
  static const guint32 plain[] = { 0xff00ff00, 0xffffffff, 0xff000000,
    0x80ff0000, 0x000000ff };
  guint32 color = g_rand_int (test->random);
  guint8 red = color >> 16, green = color >> 8, blue = color;

  return red == green || green == blue || case_one_in (test, 3)
      ? CASE_PICK (test, plain)
      : color;
}

void
check_edges (Case *test)
{
  /* Random frames saturate at a gain of 1, and 0.5 makes ties. */
  static const double gains[] = { 0, 1 / 64.0, 0.125, 0.5, 1.5, 2, 1000,
    65535 };
  static const double thresholds[] = { 0, 1 / 255.0, 0.2, 0.25, 1 };
  GstVideoFormat format = case_format (test);
  g_autoptr (RefPicture) in = case_picture (test, format);
  Operation operation = { OPERATION_EDGES };
  CfEdgesParams *params = &operation.edges;

  params->op = case_int (test, CF_EDGES_SOBEL, CF_EDGES_SOBEL5);
  params->direction = case_one_in (test, 2)
      ? CF_EDGES_BOTH
      : case_int (test, CF_EDGES_X, CF_EDGES_Y);
  params->norm = case_one_in (test, 3) ? CF_EDGES_L2 : CF_EDGES_L1;
  params->gain = case_one_in (test, 2) ? 1
      : case_one_in (test, 2)          ? CASE_PICK (test, gains)
                                       : case_double (test, 0, 0.4);
  params->border = case_int (test, CF_BORDER_REFLECT101, CF_BORDER_REPLICATE);
  params->output = case_one_in (test, 2)
      ? CF_EDGES_STRENGTH
      : case_int (test, CF_EDGES_MASK, CF_EDGES_OVERLAY);
  params->threshold = case_one_in (test, 3) ? CASE_PICK (test, thresholds)
                                            : case_double (test, 0, 1);
  params->color = pick_color (test);
  case_tell (test,
      "op %d, direction %d, norm %d, gain %.17g, border %d, output %d, "
      "threshold %.17g, color 0x%08x",
      params->op, params->direction, params->norm, params->gain, params->border,
      params->output, params->threshold, params->color);

  check_exactly (test, &operation, in,
      params->output == CF_EDGES_OVERLAY
          ? ref_edges (in, format, params)
          : sometimes_limited (
                test, ref_edges (in, pick_gray_output (test, format), params)));
}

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
  Operation operation = { OPERATION_BOX };
  CfBoxParams *params = &operation.box;
  CfRect regions[MAX_REGIONS];

  params->radius_x = pick_radius (test);
  params->radius_y =
      case_one_in (test, 3) ? pick_radius (test) : params->radius_x;
  params->border = case_int (test, CF_BORDER_REFLECT101, CF_BORDER_REPLICATE);
  case_tell (test, "radius %d by %d, border %d", params->radius_x,
      params->radius_y, params->border);

  if (case_one_in (test, 4)) {
    params->regions = regions;
    params->n_regions =
        case_one_in (test, 10) ? MAX_REGIONS : case_int (test, 1, 3);
    for (int i = 0; i < params->n_regions; i++) {
      CfRect *rect = &regions[i];

      *rect = case_rect (test, in->info.width, in->info.height);
      if (params->n_regions == MAX_REGIONS) {
        rect->width = MIN (rect->width, 9);
        rect->height = MIN (rect->height, 9);
      }
      case_tell (test, "region %dx%d at (%d, %d)", rect->width, rect->height,
          rect->x, rect->y);
    }
  }
  check_exactly (test, &operation, in, ref_box (in, params));
}
