/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfformat.h"
#include "tests/ops/resizing.h"
#include "tests/reference/convert.h"

/* Those of cameras, decoders, screens and encoders come up more often. */
#define FORMATS \
  GST_CF_FORMATS ", " GST_CF_RGB10_FORMATS ", GRAY8, GRAY8, GRAY16_LE, NV12, " \
                 "NV12, NV12, I420, YUY2, RGB, BGRx, RGBA, RGBA"
/* The reference is slow. */
#define MAX_PIXELS 400000

static RefPicture *
pick_input (Case *test)
{
  const GstVideoFormatInfo *finfo = case_one_in (test, 8)
      ? case_format_from (test,
            case_one_in (test, 2) ? GST_CF_BAYER_PATTERNS ("")
                                  : GST_CF_BAYER_FORMATS)
      : case_format_from (test, FORMATS);
  int width, height;

  do
    case_size (test, &width, &height);
  while (width * height > MAX_PIXELS);
  if (case_one_in (test, 3)) {
    width = GST_ROUND_UP_8 (width);
    height = GST_ROUND_UP_2 (height);
  }

  RefPicture *in = case_blank_picture (test, finfo->format, width, height);
  if (gst_cf_format_is_bayer (finfo))
    gst_cf_video_info_set_format (&in->info, finfo, width, height);
  return in;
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
  CfRect turned = params->crop;

  if (params->orientation.transposes)
    turned = (CfRect){ 0, 0, turned.height, turned.width };
  if (case_one_in (test, 6) && !gst_cf_format_is_bayer (in->finfo))
    format = GST_VIDEO_INFO_FORMAT (in);

  int width = turned.width, height = turned.height;
  while (resizes) {
    pick_output_size (test, &turned, &width, &height);
    resizes = width * height > MAX_PIXELS;
  }

  g_autoptr (RefPicture) out = case_blank_picture (test, format, width, height);
  if (GST_VIDEO_INFO_IS_YUV (in) == GST_VIDEO_INFO_IS_YUV (&out->info) &&
      !case_one_in (test, 3)) {
    out->info.colorimetry = in->colorimetry;
    out->info.chroma_site = in->chroma_site;
  }
  test->format = GST_VIDEO_INFO_FORMAT (in);
  return out->info;
}

static void
check_params (Case *test, const RefPicture *in, const GstVideoInfo *out,
    const CfConvertParams *params, const guint32 *colors)
{
  g_autoptr (RefPicture) expected = ref_convert (in, out, params, colors);
  G_GNUC_UNUSED g_autoptr (RefPicture) result =
      case_filter (test, cf_convert (NULL, NULL, params), in, expected,
          ref_convert_tolerance (in, expected, params));
}

static void
check_one_setting (Case *test, RefPicture *in)
{
  CfConvertParams params = { .crop = pick_crop (test, &in->info) };
  int turn = case_one_in (test, 3) ? case_int (test, 1, 7) : 0;
  gboolean resizes = case_one_in (test, 3);
  guint32 colors[CF_PALETTE_SIZE];
  CfGainMap map;

  case_fill (test, in);
  params.orientation = (CfOrientation){ turn & 1, turn & 2, turn & 4 };
  params.border_color = g_rand_int (test->random);
  if (case_one_in (test, 8)) {
    params.palette = case_int (test, CF_PALETTE_INFERNO, CF_PALETTE_BLACK_HOT);
    cf_palette_fill (params.palette, colors);
  }

  GstVideoInfo out = pick_output (test, &in->info, &params, resizes);
  G_GNUC_UNUSED g_autofree float *factors =
      pick_scale_params (test, in, &out, &params.scale, &map);
  if (case_one_in (test, 2))
    params.scale.method = CF_SCALE_LINEAR;
  if (!resizes && case_one_in (test, 2))
    params.scale = ref_convert_params (&in->info, &out).scale;
  tell_scale_params (test, &params.scale);
  case_tell (test, "crop %dx%d at (%d, %d), turn %d, palette %d, border 0x%08x",
      params.crop.width, params.crop.height, params.crop.x, params.crop.y, turn,
      params.palette, params.border_color);
  check_params (test, in, &out, &params, colors);
}

/* Plain conversions among these have paths of their own. */
static void
check_common_formats (Case *test)
{
  static const char *const formats =
      "NV12, NV21, I420, YV12, YUY2, UYVY, YVYU, "
      "NV16, Y42B, RGB, BGR, BGRx, RGBA, ARGB, xBGR";
  int width = 2 * case_int (test, 1, 150), height = case_int (test, 1, 12);
  int left = case_one_in (test, 4) ? 2 * case_int (test, 0, 3) : 0;
  int top = case_one_in (test, 4) ? case_int (test, 0, 3) : 0;
  g_autoptr (RefPicture) out = case_blank_picture (
      test, case_format_from (test, formats)->format, width, height);
  g_autoptr (RefPicture) in =
      case_blank_picture (test, case_format_from (test, formats)->format,
          width + 2 * left, height + 2 * top);

  if (GST_VIDEO_INFO_IS_YUV (&in->info) && GST_VIDEO_INFO_IS_YUV (&out->info)) {
    out->info.colorimetry = in->info.colorimetry;
    out->info.chroma_site = in->info.chroma_site;
  }

  CfConvertParams params = ref_convert_params (&in->info, &out->info);
  params.crop = (CfRect){ left, top, width, height };
  case_fill (test, in);
  case_tell (test, "a plain conversion from (%d, %d)", left, top);
  check_params (test, in, &out->info, &params, NULL);
}

/* So have crops and turns that keep the format. */
static void
check_move (Case *test)
{
  GstVideoFormat format = case_format_from (test, FORMATS)->format;
  int turn = case_int (test, 0, 7);
  int width = 2 * case_int (test, 1, 75), height = 2 * case_int (test, 1, 75);
  CfRect crop = { case_int (test, 0, 1) * case_int (test, 0, 4),
    case_int (test, 0, 1) * case_int (test, 0, 4), width, height };
  CfOrientation orientation = { turn & 1, turn & 2, turn & 4 };
  g_autoptr (RefPicture) in = case_blank_picture (
      test, format, width + 2 * crop.x, height + 2 * crop.y);
  g_autoptr (RefPicture) out =
      case_blank_picture (test, format, orientation.transposes ? height : width,
          orientation.transposes ? width : height);

  out->info.colorimetry = in->info.colorimetry;
  out->info.chroma_site = in->info.chroma_site;

  CfConvertParams params = ref_convert_params (&in->info, &out->info);
  params.crop = crop;
  params.orientation = orientation;
  case_fill (test, in);
  case_tell (test, "turn %d from (%d, %d)", turn, crop.x, crop.y);
  check_params (test, in, &out->info, &params, NULL);
}

void
check_convert (Case *test)
{
  if (case_one_in (test, 6)) {
    check_move (test);
    return;
  }
  if (case_one_in (test, 3)) {
    check_common_formats (test);
    return;
  }

  g_autoptr (RefPicture) in = pick_input (test);

  do
    check_one_setting (test, in);
  while (!test->failure && case_one_in (test, 2));
}
