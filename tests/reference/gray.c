/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"

#include "tests/reference/common.h"

#include <math.h>

static int
weigh (int r, int g, int b, CfGrayMethod method)
{
  gint64 sum = method == CF_GRAY_BT709 ? 6966LL * r + 23436LL * g + 2366LL * b
                                       : 9798LL * r + 19235LL * g + 3735LL * b;

  return ref_divide (sum, 32768);
}

GstVideoFormat
ref_gray_format (GstVideoFormat format)
{
  return gst_video_format_get_info (format)->depth[0] > 8
      ? GST_VIDEO_FORMAT_GRAY16_LE
      : GST_VIDEO_FORMAT_GRAY8;
}

int
ref_gray_at (const RefPicture *in, int x, int y, CfGrayMethod method)
{
  if (!GST_VIDEO_INFO_IS_RGB (&in->info))
    return REF_SAMPLE (in, 0, x, y);

  int r = REF_SAMPLE (in, 0, x, y), g = REF_SAMPLE (in, 1, x, y),
      b = REF_SAMPLE (in, 2, x, y);

  switch (method) {
    case CF_GRAY_RED:
      return r;
    case CF_GRAY_GREEN:
      return g;
    case CF_GRAY_BLUE:
      return b;
    case CF_GRAY_ALPHA:
      return GST_VIDEO_INFO_HAS_ALPHA (&in->info) ? REF_SAMPLE (in, 3, x, y)
                                                  : ref_picture_max_value (in);
    default:
      return weigh (r, g, b, method);
  }
}

RefPicture *
ref_to_gray (const RefPicture *in, CfGrayMethod method)
{
  RefPicture *gray = ref_picture_new_format (
      ref_gray_format (GST_VIDEO_INFO_FORMAT (&in->info)), in->info.width,
      in->info.height);
  int black = ref_picture_black (in), white = ref_picture_white (in);
  gint64 max_value = ref_picture_max_value (gray);

  for (int y = 0; y < in->info.height; y++) {
    for (int x = 0; x < in->info.width; x++) {
      gboolean is_rgb = GST_VIDEO_INFO_IS_RGB (&in->info);
      int value = ref_gray_at (in, x, y, method);

      REF_SAMPLE (gray, 0, x, y) = is_rgb && method == CF_GRAY_ALPHA
          ? value * max_value / ref_picture_max_value (in)
          : ref_divide ((CLAMP (value, black, white) - black) * max_value,
                white - black);
    }
  }
  return gray;
}

static RefPicture *
copy_without_chroma (const RefPicture *in)
{
  RefPicture *out = ref_picture_copy (in);

  for (int c = 0; c < in->n_components; c++) {
    if (ref_picture_is_chroma (in, c))
      ref_picture_fill_component (out, c, ref_picture_neutral (in));
  }
  return out;
}

/* Returns the sample value in @picture that is as bright as @level out of
 * @max_level. */
static int
value_in_range (const RefPicture *picture, gint64 level, int max_level)
{
  int black = ref_picture_black (picture);

  return black +
      ref_divide (level * (ref_picture_white (picture) - black), max_level);
}

void
ref_limit_gray (RefPicture *gray)
{
  guint16 *values = gray->component[0].samples;

  gray->info.colorimetry.range = GST_VIDEO_COLOR_RANGE_16_235;
  for (int i = 0; i < gray->info.width * gray->info.height; i++)
    values[i] = value_in_range (gray, values[i], ref_picture_max_value (gray));
}

RefPicture *
ref_show_gray (
    const RefPicture *gray, const RefPicture *in, GstVideoFormat format)
{
  if (format == GST_VIDEO_INFO_FORMAT (&gray->info))
    return ref_picture_copy (gray);

  g_assert_cmpint (format, ==, GST_VIDEO_INFO_FORMAT (&in->info));
  RefPicture *out = copy_without_chroma (in);
  int max_value = ref_picture_max_value (gray);

  for (int y = 0; y < in->info.height; y++) {
    for (int x = 0; x < in->info.width; x++)
      ref_picture_set_gray (out, x, y,
          value_in_range (in, REF_SAMPLE (gray, 0, x, y), max_value));
  }
  return out;
}

RefPicture *
ref_gray (
    const RefPicture *in, GstVideoFormat format, const CfGrayParams *params)
{
  if (GST_VIDEO_INFO_IS_YUV (&in->info) &&
      format == GST_VIDEO_INFO_FORMAT (&in->info))
    return copy_without_chroma (in);

  g_autoptr (RefPicture) gray = ref_to_gray (in, params->method);
  return ref_show_gray (gray, in, format);
}

int
ref_color_value (const RefPicture *picture, int component, guint32 color)
{
  int max_value = ref_picture_max_value (picture);
  int r = color >> 16 & 255, g = color >> 8 & 255, b = color & 255;
  int unit = max_value > 255 ? 257 : 1;
  double kr, kb;

  if (GST_VIDEO_INFO_IS_RGB (&picture->info))
    return value_in_range (
        picture, (int[]){ r, g, b }[component] * unit, 255 * unit);
  if (GST_VIDEO_INFO_IS_GRAY (&picture->info))
    return value_in_range (picture,
        weigh (r * unit, g * unit, b * unit, CF_GRAY_BT601), 255 * unit);

  ref_luma_weights (&picture->info, &kr, &kb);
  /* A frame's description holds the weights in single precision. */
  kr = (float) kr;
  kb = (float) kb;

  int black = ref_picture_black (picture),
      neutral = ref_picture_neutral (picture);
  double luma = kr * r + (1 - kr - kb) * g + kb * b;
  if (component == 0)
    return rint (black + luma / 255 * (ref_picture_white (picture) - black));

  double chroma =
      component == 1 ? (b - luma) / (1 - kb) : (r - luma) / (1 - kr);
  double span = black > 0 ? neutral * 224 / 128.0 : max_value;
  return CLAMP (rint (neutral + chroma / 255 * span / 2), 0, max_value);
}
