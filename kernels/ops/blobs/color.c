/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/blobs/color.h"

/* Limits are widened by this share of their scale. A colour that lies exactly
 * on a limit is then inside, however the limit was rounded. */
#define SLACK 5e-7

CfBlobsColorReader
cf_blobs_color_reader_new (const CfImage *image)
{
  const CfFormat *format = &image->format;
  CfBlobsColorReader reader = { .has_chroma = format->family == CF_FAMILY_YUV };

  cf_gray_reader_init (&reader.gray, image, CF_GRAY_BT601, false);
  for (int c = 0; c < 3 && format->family == CF_FAMILY_RGB; c++)
    reader.channels[c] = cf_gray_mix (format, CF_GRAY_RED + c);
  for (int i = 0; i < 2 && reader.has_chroma; i++) {
    const CfComponent *chroma = &format->component[1 + i];

    reader.chroma[i] = *chroma;
    reader.chroma_planes[i] = image->plane[chroma->plane];
    reader.chroma_row_bytes = cf_image_row_bytes (image, chroma->plane);
  }
  return reader;
}

CfColorMatrix
cf_blobs_rgb_matrix (const CfImage *image)
{
  const CfImage rgb = { .format = { CF_FAMILY_RGB, .depth = 8 } };

  return cf_color_matrix (image, &rgb);
}

static void
set_limits (float limits[2], const double range[2], double from, double to)
{
  limits[0] = (range[0] / from - SLACK) * to;
  limits[1] = (range[1] / from + SLACK) * to;
}

CfBlobsColorRange
cf_blobs_color_range_new (const CfImage *image, const CfBlobsParams *params)
{
  CfColorMatrix matrix = cf_blobs_rgb_matrix (image);
  CfBlobsColorRange range = { .hue_wraps = params->hue[0] > params->hue[1] };

  for (int c = 0; c < 3; c++) {
    range.zeros[c] = c > 0 && image->format.family == CF_FAMILY_YUV
        ? cf_format_neutral_chroma (&image->format)
        : cf_image_black (image);
    for (int k = 0; k < 3; k++)
      range.factors[c][k] = matrix.row[c][k];
  }
  set_limits (range.hue, params->hue, 360, 6);
  set_limits (range.saturation, params->saturation, 1, 1);
  set_limits (range.value, params->value, 1, UINT8_MAX);
  return range;
}
