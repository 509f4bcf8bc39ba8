/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/ops/resizing.h"
#include "tests/reference/scale.h"

#include <math.h>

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
check_params (Case *test, RefPicture *in, GstVideoFormat format, int width,
    int height, const CfScaleParams *params)
{
  RefPattern pattern = case_fill (test, in);

  tell_scale_params (test, params);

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
            !params->gain_map))
      case_fail (
          test, "bias", find_bias (expected, result, resized ? 0.3 : 0.1));
  }
}

static void
check_one_setting (
    Case *test, RefPicture *in, GstVideoFormat format, int width, int height)
{
  CfScaleParams params;
  CfGainMap map;
  GstVideoInfo out;

  gst_video_info_set_format (&out, format, width, height);
  float *factors = pick_scale_params (test, in, &out, &params, &map);
  check_params (test, in, format, width, height, &params);
  g_free (factors);
}

/* A plain halving has a path of its own, which chance would seldom reach. */
static void
check_halving (Case *test, GstVideoFormat format, int width, int height)
{
  g_autoptr (RefPicture) in =
      case_blank_picture (test, format, 2 * width, 2 * height);
  const CfScaleParams params = {
    .method = CF_SCALE_LINEAR, .picture = { 0, 0, width, height }, .gain = 1
  };

  check_params (test, in, format, width, height, &params);
}

void
check_scale (Case *test)
{
  int width, height;

  case_size (test, &width, &height);
  GstVideoFormat format = case_format (test);

  if (case_one_in (test, 10)) {
    check_halving (test, format, MAX (width / 2, 1), MAX (height / 2, 1));
    return;
  }

  g_autoptr (RefPicture) in = case_blank_picture (test, format, width, height);
  format = pick_output_format (test, format);
  pick_output_size (test, &(CfRect){ 0, 0, width, height }, &width, &height);

  /* New settings at the old sizes show tables that were kept too long. */
  do
    check_one_setting (test, in, format, width, height);
  while (!test->failure && case_one_in (test, 4));
}
