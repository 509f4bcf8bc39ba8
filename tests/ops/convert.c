/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfformat.h"
#include "tests/support/model.h"
#include "tests/ops/choices.h"

#include <math.h>

/* The formats of cameras, decoders, screens and encoders come up more often. */
#define FORMATS \
  GST_CF_FORMATS ", " GST_CF_RGB10_FORMATS ", GRAY8, GRAY8, GRAY16_LE, NV12, " \
                 "NV12, NV12, I420, YUY2, RGB, BGRx, RGBA, RGBA"
/* The reference is slow. */
#define MAX_PIXELS 400000
#define MIN_SAMPLES_FOR_BIAS 4096

static void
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
  } while (*width * *height > MAX_PIXELS ||
      MAX (*width * in->height, in->width * *height) > 20 * MAX_PIXELS);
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
pick_values (Case *test, int max_value, CfScaleParams *params)
{
  static const double gains[] = { 0, 0.5, 1, 1.5, 2, 16.004, 65535 };

  params->gain = 1;
  if (case_one_in (test, 2))
    return;

  /* A stretch replaces the gain and offset. They are set anyway, to check that
   * it ignores them. */
  params->gain = case_one_in (test, 2) ? CASE_PICK (test, gains)
                                       : case_double (test, 0, 2);
  params->offset =
      case_one_in (test, 2) ? 0 : case_double (test, -0.3, 0.3) * max_value;
  params->stretch = case_one_in (test, 3);
  if (params->stretch) {
    params->low = case_int (test, 0, max_value - 1) -
        (case_one_in (test, 2) ? 0 : case_double (test, 0, 1));
    params->high = params->low +
        (case_one_in (test, 4) ? case_int (test, 1, 16)
                               : case_double (test, 1, max_value));
  }
}

static const CfPixelMap *
pick_map (Case *test, int width, int height, double low, double high)
{
  float *values = case_allocate (sizeof (float) * width * height);
  CfPixelMap *map = case_allocate (sizeof *map);

  for (int i = 0; i < width * height; i++)
    values[i] = case_double (test, low, high);
  *map = (CfPixelMap){ width, height, values, case_new_serial () };
  return map;
}

static const CfPixelMap *
pick_offset_map (Case *test, const RefPicture *in, const GstVideoInfo *out)
{
  int max_value = ref_picture_max_value (in);

  return pick_map (
      test, out->width, out->height, -0.05 * max_value, 0.3 * max_value);
}

static CfScaleParams
pick_scale_params (Case *test, const RefPicture *in, const GstVideoInfo *out)
{
  CfScaleParams params = { .method = CF_SCALE_LINEAR };

  if (case_one_in (test, 6))
    params.gain_map = pick_map (test, out->width, out->height, -0.1, 1.9);
  if (case_one_in (test, params.gain_map ? 3 : 12))
    params.offset_map = pick_offset_map (test, in, out);
  if (!case_one_in (test, 4))
    params.method = case_int (test, CF_SCALE_LINEAR, CF_SCALE_LANCZOS);
  params.picture =
      pick_picture (test, GST_VIDEO_INFO_FORMAT (out), out->width, out->height);
  pick_values (test, ref_picture_max_value (in), &params);
  return params;
}

static const char *
pick_input_formats (Case *test)
{
  if (!case_one_in (test, 8))
    return FORMATS;
  return case_one_in (test, 2) ? GST_CF_BAYER_PATTERNS ("")
                               : GST_CF_BAYER_FORMATS;
}

static CfRect
pick_crop (Case *test, const GstVideoInfo *in)
{
  CfRect crop = case_rect (test, in->width, in->height);
  CfRect in_runs = { crop.x & -8, crop.y & -2, crop.width & -8,
    crop.height & -2 };

  if (!case_one_in (test, 3))
    return (CfRect){ 0, 0, in->width, in->height };
  return in_runs.width && in_runs.height && case_one_in (test, 2) ? in_runs
                                                                  : crop;
}

static GstVideoInfo
pick_output (Case *test, const GstVideoInfo *in, const CfConvertParams *params,
    gboolean resizes)
{
  GstVideoFormat format = case_format_from (test, FORMATS)->format;
  CfRect rotated = params->crop;

  if (params->orientation.transposes)
    rotated = (CfRect){ 0, 0, rotated.height, rotated.width };
  if (case_one_in (test, 6) && !gst_cf_format_is_bayer (in->finfo))
    format = GST_VIDEO_INFO_FORMAT (in);

  int width = rotated.width, height = rotated.height;
  if (resizes)
    pick_output_size (test, &rotated, &width, &height);

  g_autoptr (RefPicture) out = case_blank_picture (test, format, width, height);
  if (GST_VIDEO_INFO_IS_YUV (in) == GST_VIDEO_INFO_IS_YUV (&out->info) &&
      !case_one_in (test, 3)) {
    out->info.colorimetry = in->colorimetry;
    out->info.chroma_site = in->chroma_site;
  }
  test->format = GST_VIDEO_INFO_FORMAT (in);
  return out->info;
}

/* Truncating instead of rounding stays within the tolerance, but lowers the
 * mean sample value by 0.5. */
static char *
find_bias (const RefPicture *expected, const RefPicture *actual, double limit)
{
  gsize count = (gsize) expected->info.width * expected->info.height;
  double total = 0;

  for (gsize i = 0; i < count; i++)
    total +=
        actual->component[0].samples[i] - expected->component[0].samples[i];
  return fabs (total / count) <= limit
      ? NULL
      : g_strdup_printf ("the mean error is %.3f", total / count);
}

static void
check_params (Case *test, RefPicture *in, const GstVideoInfo *out,
    const CfConvertParams *params)
{
  gboolean is_noise = case_fill (test, in) == REF_PATTERN_RANDOM;
  const CfScaleParams *scale = &params->scale;
  const CfRect *crop = &params->crop, *picture = &scale->picture;

  case_tell (test,
      "crop %dx%d at (%d, %d), method %d, picture %dx%d at (%d, %d), gain "
      "%.17g, "
      "offset %.17g, stretch %d from %.17g to %.17g, gain map %d, "
      "offset map %d, palette %d, "
      "border 0x%08x",
      crop->width, crop->height, crop->x, crop->y, scale->method,
      picture->width, picture->height, picture->x, picture->y, scale->gain,
      scale->offset, scale->stretch, scale->low, scale->high,
      scale->gain_map != NULL, scale->offset_map != NULL, params->palette,
      params->border_color);

  int tolerance = 0;
  g_autoptr (RefPicture) expected = model_convert (in, out, params, &tolerance);
  g_autoptr (RefPicture) result = case_filter (
      test, cf_convert (NULL, NULL, params), in, expected, tolerance);

  if (result && tolerance == 1 && is_noise &&
      out->width * out->height >= MIN_SAMPLES_FOR_BIAS &&
      crop->width * crop->height >= MIN_SAMPLES_FOR_BIAS)
    case_fail (test, "bias", find_bias (expected, result, 0.3));
}

static void
check_one_setting (Case *test, RefPicture *in)
{
  CfConvertParams params = { .crop = pick_crop (test, &in->info) };
  int rotation = case_one_in (test, 3) ? case_int (test, 1, 7) : 0;
  gboolean resizes = case_one_in (test, 3);

  params.orientation =
      (CfOrientation){ rotation & 1, rotation & 2, rotation & 4 };
  params.border_color = g_rand_int (test->random);
  if (case_one_in (test, 8))
    params.palette = case_int (test, CF_PALETTE_INFERNO, CF_PALETTE_BLACK_HOT);

  GstVideoInfo out = pick_output (test, &in->info, &params, resizes);
  params.scale = pick_scale_params (test, in, &out);
  if (case_one_in (test, 2))
    params.scale.method = CF_SCALE_LINEAR;
  if (!resizes && case_one_in (test, 2))
    params.scale = ref_convert_params (&in->info, &out).scale;
  case_tell (test, "rotation %d", rotation);
  check_params (test, in, &out, &params);
}

static void
check_any_settings (Case *test)
{
  g_autoptr (RefPicture) in = case_input (
      test, case_format_from (test, pick_input_formats (test)), MAX_PIXELS);

  do
    check_one_setting (test, in);
  while (!test->failure && case_one_in (test, 2));
}

/* Converts @crop, which has margins of one size on both sides, without scaling.
 * Within YUV or within one format, the colorimetry stays the same. */
static void
check_unscaled (Case *test, GstVideoFormat from, GstVideoFormat to, CfRect crop,
    int rotation)
{
  CfOrientation orientation = { rotation & 1, rotation & 2, rotation & 4 };
  g_autoptr (RefPicture) in = case_blank_picture (
      test, from, crop.width + 2 * crop.x, crop.height + 2 * crop.y);
  g_autoptr (RefPicture) out = case_blank_picture (test, to,
      orientation.transposes ? crop.height : crop.width,
      orientation.transposes ? crop.width : crop.height);

  if (from == to ||
      (GST_VIDEO_INFO_IS_YUV (&in->info) &&
          GST_VIDEO_INFO_IS_YUV (&out->info))) {
    out->info.colorimetry = in->info.colorimetry;
    out->info.chroma_site = in->info.chroma_site;
  }
  test->format = from;

  CfConvertParams params = ref_convert_params (&in->info, &out->info);
  params.crop = crop;
  params.orientation = orientation;
  case_tell (test, "unscaled, rotation %d", rotation);
  check_params (test, in, &out->info, &params);
}

/* Plain conversions among these formats have paths of their own. */
static void
check_common_formats (Case *test)
{
  static const char *const formats =
      "NV12, NV21, I420, YV12, YUY2, UYVY, YVYU, "
      "NV16, Y42B, NV24, Y210, RGB10A2_LE, RGB, BGR, BGRx, RGBA, ARGB, xBGR";
  GstVideoFormat from = case_format_from (test, formats)->format;
  GstVideoFormat to = case_format_from (test, formats)->format;
  int width = 2 * case_int (test, 1, 150), height = case_int (test, 1, 12);
  int left = case_one_in (test, 4) ? 2 * case_int (test, 0, 3) : 0;
  int top = case_one_in (test, 4) ? case_int (test, 0, 3) : 0;

  check_unscaled (test, from, to, (CfRect){ left, top, width, height }, 0);
}

/* Crops and rotations that keep the format have paths of their own. */
static void
check_move (Case *test)
{
  GstVideoFormat format = case_format_from (
      test, case_one_in (test, 4) ? "YUY2, UYVY, YVYU" : FORMATS)
                              ->format;
  int width = 2 * case_int (test, 1, 75), height = 2 * case_int (test, 1, 75);
  CfRect crop = { case_int (test, 0, 1) * case_int (test, 0, 4),
    case_int (test, 0, 1) * case_int (test, 0, 4), width, height };

  check_unscaled (test, format, format, crop, case_int (test, 0, 7));
}

static gboolean
is_rgb8 (GstVideoFormat format)
{
  const GstVideoFormatInfo *finfo = gst_video_format_get_info (format);

  return GST_VIDEO_FORMAT_INFO_IS_RGB (finfo) && finfo->depth[0] == 8;
}

static GstVideoFormat
pick_scaled_format (Case *test, GstVideoFormat in)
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

/* Scaling without a colour conversion has paths of its own, and so has an exact
 * halving. */
static void
check_scaling (Case *test)
{
  GstVideoFormat format = case_format (test);
  gboolean halves = case_one_in (test, 8);
  int width, height;

  do
    case_size_up_to (test, MAX_PIXELS, &width, &height);
  while (MAX (width, height) > CF_MAX_SIDE / (1 + halves));

  g_autoptr (RefPicture) in =
      case_blank_picture (test, format, width << halves, height << halves);
  if (!halves) {
    format = pick_scaled_format (test, format);
    pick_output_size (test, &(CfRect){ 0, 0, width, height }, &width, &height);
  }

  g_autoptr (RefPicture) out = ref_picture_new_like (in, format, width, height);
  CfConvertParams params = ref_convert_params (&in->info, &out->info);
  /* New settings at the same sizes reveal cached tables that have gone stale.
   */
  do {
    if (!halves)
      params.scale = pick_scale_params (test, in, &out->info);
    if (case_one_in (test, 4))
      params.border_color = g_rand_int (test->random);
    check_params (test, in, &out->info, &params);
  } while (!test->failure && case_one_in (test, 4));
}

/* A linear resize from a camera or a decoder to a screen or an encoder has a
 * path of its own. */
static void
check_common_resize (Case *test)
{
  GstVideoFormat from = case_format_from (test,
      "GRAY8, NV12, NV21, I420, Y444, YUY2, UYVY, P010_10LE, "
      "RGB, BGR, BGRx, ARGB, rggb, grbg, bggr")
                            ->format;
  GstVideoFormat to =
      case_format_from (test, "BGRx, RGBA, ARGB, NV12, I420, YUY2")->format;
  g_autoptr (RefPicture) in = case_blank_picture (
      test, from, case_int (test, 3, 300), case_int (test, 3, 100));
  g_autoptr (RefPicture) out = case_blank_picture (
      test, to, 2 * case_int (test, 1, 100), 2 * case_int (test, 1, 40));

  if (GST_VIDEO_INFO_IS_YUV (&in->info) && GST_VIDEO_INFO_IS_YUV (&out->info))
    out->info.colorimetry.matrix = in->info.colorimetry.matrix;
  test->format = from;

  CfConvertParams params = ref_convert_params (&in->info, &out->info);
  params.crop = pick_crop (test, &in->info);
  check_params (test, in, &out->info, &params);
}

/* An offset map at the input's format and size has a path of its own. */
static void
check_dark_frame (Case *test)
{
  g_autoptr (RefPicture) in = case_blank_picture (test, case_format (test),
      8 * case_int (test, 1, 80), case_int (test, 1, 11));
  const GstVideoInfo *info = &in->info;
  CfConvertParams params = ref_convert_params (info, info);

  pick_values (test, ref_picture_max_value (in), &params.scale);
  params.scale.offset_map = pick_offset_map (test, in, info);
  if (case_one_in (test, 2))
    params.scale.gain_map =
        pick_map (test, info->width, info->height, -0.1, 1.9);
  check_params (test, in, info, &params);
}

void
check_convert (Case *test)
{
  if (case_one_in (test, 16))
    check_dark_frame (test);
  else if (case_one_in (test, 8))
    check_common_resize (test);
  else if (case_one_in (test, 2))
    check_scaling (test);
  else if (case_one_in (test, 6))
    check_move (test);
  else if (case_one_in (test, 3))
    check_common_formats (test);
  else
    check_any_settings (test);
}
