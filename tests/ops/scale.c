/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/scale.h"
#include "tests/support/case.h"

#include <math.h>

#define MAX_OUTPUT_PIXELS 3000000
#define MIN_SAMPLES_FOR_BIAS 4096

static gboolean
is_rgb8 (GstVideoFormat format)
{
  const GstVideoFormatInfo *finfo = gst_video_format_get_info (format);

  return GST_VIDEO_FORMAT_INFO_IS_RGB (finfo) && finfo->depth[0] == 8;
}

static GstVideoFormat
pick_output_format (Case *test, GstVideoFormat in)
{
  if (case_one_in (test, 2))
    return in;
  if (in == GST_VIDEO_FORMAT_GRAY8)
    return GST_VIDEO_FORMAT_GRAY16_LE;
  if (in == GST_VIDEO_FORMAT_GRAY16_LE)
    return GST_VIDEO_FORMAT_GRAY8;

  while (is_rgb8 (in)) {
    GstVideoFormat out = case_format (test);

    if (is_rgb8 (out))
      return out;
  }
  return in;
}

static void
pick_output_size (Case *test, const GstVideoInfo *in, int *width, int *height)
{
  static const double ratios[] = { 1, 1, 1, 1, 2 / 3.0, 2 / 3.0, 0.5, 0.25,
    1 / 3.0, 0.05, 1.5, 2, 4 };

  do {
    double ratio = case_one_in (test, 4) ? case_double (test, 0.1, 2.5)
                                         : CASE_PICK (test, ratios);

    *width = case_one_in (test, 20)
        ? in->width
        : CLAMP (lrint (in->width * ratio), 1, CF_MAX_SIDE);
    *height = case_one_in (test, 20)
        ? in->height
        : CLAMP (lrint (in->height * ratio), 1, CF_MAX_SIDE);
    if (case_one_in (test, 5))
      case_size (test, width, height);
    /* The second limit is on the picture between the two passes. */
  } while (*width * *height > MAX_OUTPUT_PIXELS ||
      MAX (*width * in->height, in->width * *height) > 3 * MAX_OUTPUT_PIXELS);
}

static void
snap_to_chroma (int *start, int *length, int size, int shift)
{
  int end = MIN (GST_ROUND_UP_N (*start + *length, 1 << shift), size);

  *start = *start >> shift << shift;
  *length = end - *start;
}

static CfRect
pick_picture (Case *test, GstVideoFormat format, int width, int height)
{
  const GstVideoFormatInfo *finfo = gst_video_format_get_info (format);

  if (!case_one_in (test, 4))
    return (CfRect){ 0, 0, width, height };

  CfRect rect = case_rect (test, width, height);
  snap_to_chroma (&rect.x, &rect.width, width, finfo->w_sub[1]);
  snap_to_chroma (&rect.y, &rect.height, height, finfo->h_sub[1]);
  return rect;
}

static void
pick_values (Case *test, int max_code, CfScaleParams *params)
{
  static const double gains[] = { 0, 0.5, 1, 1.5, 2, 16.004, 65535 };

  params->gain = 1;
  if (case_one_in (test, 2))
    return;

  /* A stretch takes their place, so it must ignore them. */
  params->gain = case_one_in (test, 2) ? CASE_PICK (test, gains)
                                       : case_double (test, 0, 2);
  params->offset =
      case_one_in (test, 2) ? 0 : case_double (test, -0.3, 0.3) * max_code;
  params->stretch = case_one_in (test, 3);
  if (params->stretch) {
    params->low = case_int (test, 0, max_code - 1) -
        (case_one_in (test, 2) ? 0 : case_double (test, 0, 1));
    params->high = params->low +
        (case_one_in (test, 4) ? case_int (test, 1, 16)
                               : case_double (test, 1, max_code));
  }
}

static float *
pick_factors (Case *test, int count)
{
  float *factors = g_new (float, count);

  for (int i = 0; i < count; i++)
    factors[i] = case_double (test, -0.1, 1.9);
  return factors;
}

/* Truncating stays within the tolerance, but darkens by half a code. */
static char *
find_bias (const RefPicture *expected, const RefPicture *actual, double limit)
{
  gsize count = (gsize) expected->info.width * expected->info.height;
  double total = 0;

  for (gsize i = 0; i < count; i++)
    total += actual->component[0].codes[i] - expected->component[0].codes[i];
  return fabs (total / count) <= limit
      ? NULL
      : g_strdup_printf ("the mean error is %.3f codes", total / count);
}

static void
check_one_setting (
    Case *test, RefPicture *in, GstVideoFormat format, int width, int height)
{
  static unsigned maps_made;
  RefPattern pattern = case_fill (test, in);
  CfScaleParams settings = { 0 }, *params = &settings;
  g_autofree float *factors =
      case_one_in (test, 6) ? pick_factors (test, width * height) : NULL;
  CfGainMap map = { width, height, factors, ++maps_made };

  params->method = case_one_in (test, 4)
      ? CF_SCALE_LINEAR
      : case_int (test, CF_SCALE_LINEAR, CF_SCALE_LANCZOS);
  params->picture = pick_picture (test, format, width, height);
  params->gain_map = factors ? &map : NULL;
  pick_values (test, ref_picture_max_code (in), params);
  case_tell (test,
      "method %d, picture %dx%d at (%d, %d), gain %.17g, offset %.17g, stretch "
      "%d from %.17g to %.17g, gain map %d",
      params->method, params->picture.width, params->picture.height,
      params->picture.x, params->picture.y, params->gain, params->offset,
      params->stretch, params->low, params->high, factors != NULL);

  g_autoptr (RefPicture) expected =
      ref_scale (in, format, width, height, params);
  int tolerance = ref_scale_tolerance (in, expected, params);
  g_autoptr (RefPicture) result = case_filter (
      test, cf_scale (NULL, NULL, params), in, expected, tolerance);

  if (result && tolerance == 1 && pattern == REF_PATTERN_RANDOM &&
      MIN (width, in->info.width) * MIN (height, in->info.height) >=
          MIN_SAMPLES_FOR_BIAS) {
    gboolean resized = params->picture.width != in->info.width ||
        params->picture.height != in->info.height;

    /* Resizing may round, ties upwards, before the values are scaled. */
    if (!resized ||
        (params->gain == 1 && params->offset == 0 && !params->stretch &&
            !factors))
      case_fail (
          test, "bias", find_bias (expected, result, resized ? 0.3 : 0.1));
  }
}

void
check_scale (Case *test)
{
  int width, height;

  case_size (test, &width, &height);
  GstVideoFormat format = case_format (test);
  g_autoptr (RefPicture) in = case_blank_picture (test, format, width, height);
  format = pick_output_format (test, format);
  pick_output_size (test, &in->info, &width, &height);

  /* New settings at the old sizes show tables that were kept too long. */
  do
    check_one_setting (test, in, format, width, height);
  while (!test->failure && case_one_in (test, 4));
}
