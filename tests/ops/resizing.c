/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/ops/resizing.h"

#include <math.h>

#define MAX_OUTPUT_PIXELS 3000000

void
pick_output_size (Case *test, const CfRect *in, int *width, int *height)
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

float *
pick_scale_params (Case *test, const RefPicture *in, const GstVideoInfo *out,
    CfScaleParams *params, CfGainMap *map)
{
  static unsigned maps_made;
  float *factors = case_one_in (test, 6)
      ? pick_factors (test, out->width * out->height)
      : NULL;

  *map = (CfGainMap){ out->width, out->height, factors, ++maps_made };
  *params = (CfScaleParams){ .gain_map = factors ? map : NULL };
  params->method = case_one_in (test, 4)
      ? CF_SCALE_LINEAR
      : case_int (test, CF_SCALE_LINEAR, CF_SCALE_LANCZOS);
  params->picture =
      pick_picture (test, GST_VIDEO_INFO_FORMAT (out), out->width, out->height);
  pick_values (test, ref_picture_max_code (in), params);
  return factors;
}

void
tell_scale_params (Case *test, const CfScaleParams *params)
{
  case_tell (test,
      "method %d, picture %dx%d at (%d, %d), gain %.17g, offset %.17g, stretch "
      "%d from %.17g to %.17g, gain map %d",
      params->method, params->picture.width, params->picture.height,
      params->picture.x, params->picture.y, params->gain, params->offset,
      params->stretch, params->low, params->high, params->gain_map != NULL);
}
