/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/color.h"

#include <glib.h>
#include <math.h>

static void
yuv_codes (const CfImage *image, const int rgb[3], int codes[3])
{
  int max_code = cf_format_max_code (&image->format);
  int neutral = cf_format_neutral_chroma (&image->format);
  int black = cf_image_black (image);
  int chroma_span =
      image->limited_range ? 224 << (image->format.depth - 8) : max_code;
  double r = rgb[0] / 255.0, g = rgb[1] / 255.0, b = rgb[2] / 255.0;
  double y = g + image->kr * (r - g) + image->kb * (b - g);
  double u = (b - y) / (2 - 2.0 * image->kb);
  double v = (r - y) / (2 - 2.0 * image->kr);

  codes[0] = lrint (black + y * (cf_image_white (image) - black));
  codes[1] = CLAMP (lrint (neutral + u * chroma_span), 0, max_code);
  codes[2] = CLAMP (lrint (neutral + v * chroma_span), 0, max_code);
}

void
cf_image_color_codes (const CfImage *image, uint32_t rgb, int codes[3])
{
  const int channels[3] = { rgb >> 16 & 0xff, rgb >> 8 & 0xff, rgb & 0xff };

  if (image->format.family == CF_FAMILY_YUV) {
    yuv_codes (image, channels, codes);
    return;
  }

  for (int i = 0; i < 3; i++)
    codes[i] = channels[i] * cf_format_max_code (&image->format) / 255;
  if (image->format.family == CF_FAMILY_GRAY)
    codes[0] = cf_gray_bt601 (codes[0], codes[1], codes[2]);
  for (int i = 0; i < 3; i++)
    codes[i] = cf_compress_level (codes[i], cf_image_black (image),
        cf_image_white (image) - cf_image_black (image),
        image->format.sample_size);
}
