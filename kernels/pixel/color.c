/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/color.h"
#include "kernels/pixel/sample.h"

#include <glib.h>
#include <math.h>

static CfColorMatrix
chain (CfColorMatrix first, CfColorMatrix second)
{
  CfColorMatrix both = { 0 };

  for (int i = 0; i < 3; i++) {
    for (int k = 0; k < 3; k++) {
      for (int j = 0; j < 4; j++)
        both.row[i][j] += second.row[i][k] * first.row[k][j];
    }
    both.row[i][3] += second.row[i][3];
  }
  return both;
}

static int
chroma_span (const CfImage *image)
{
  return image->limited_range ? 224 << (image->format.depth - 8)
                              : cf_format_max_value (&image->format);
}

/* Returns the matrix from normalised values to sample values if @to_values is
 * set, or else its inverse. Normalised values run from 0 to 1, except that
 * chroma is centred on 0. */
static CfColorMatrix
range_matrix (const CfImage *image, bool to_values)
{
  CfColorMatrix matrix = { 0 };

  for (int c = 0; c < cf_format_colors (&image->format); c++) {
    bool chroma = c > 0 && image->format.family == CF_FAMILY_YUV;
    double zero = chroma ? cf_format_neutral_chroma (&image->format)
                         : cf_image_black (image);
    double span = chroma ? chroma_span (image) : cf_image_white (image) - zero;

    matrix.row[c][c] = to_values ? span : 1 / span;
    matrix.row[c][3] = to_values ? zero : -zero / span;
  }
  return matrix;
}

static CfColorMatrix
yuv_to_rgb (double kr, double kb)
{
  double r = 2 - 2 * kr, b = 2 - 2 * kb, kg = 1 - kr - kb;

  return (CfColorMatrix){ { { 1, 0, r }, { 1, -b * kb / kg, -r * kr / kg },
      { 1, b, 0 } } };
}

static CfColorMatrix
rgb_to_yuv (double kr, double kb)
{
  double r = 2 - 2 * kr, b = 2 - 2 * kb, kg = 1 - kr - kb;

  return (CfColorMatrix){ { { kr, kg, kb }, { -kr / b, -kg / b, 0.5 },
      { 0.5, -kg / r, -kb / r } } };
}

static bool
is_rgb (const CfImage *image)
{
  return image->format.family == CF_FAMILY_RGB ||
      image->format.family == CF_FAMILY_BAYER;
}

CfColorMatrix
cf_color_matrix (const CfImage *from, const CfImage *to)
{
  CfColorMatrix matrix = range_matrix (from, false);
  bool changes_weights = from->format.family == CF_FAMILY_YUV &&
      to->format.family == CF_FAMILY_YUV &&
      (from->kr != to->kr || from->kb != to->kb);

  /* Gray is YUV without chroma. */
  if (changes_weights || (!is_rgb (from) && is_rgb (to)))
    matrix = chain (matrix, yuv_to_rgb (from->kr, from->kb));
  if (changes_weights || (is_rgb (from) && !is_rgb (to)))
    matrix = chain (matrix,
        to->format.family == CF_FAMILY_YUV ? rgb_to_yuv (to->kr, to->kb)
                                           : rgb_to_yuv (0.299, 0.114));
  return chain (matrix, range_matrix (to, true));
}

static void
yuv_values (const CfImage *image, const int rgb[3], int values[3])
{
  int max_value = cf_format_max_value (&image->format);
  int neutral = cf_format_neutral_chroma (&image->format);
  int black = cf_image_black (image);
  double r = rgb[0] / 255.0, g = rgb[1] / 255.0, b = rgb[2] / 255.0;
  double y = g + image->kr * (r - g) + image->kb * (b - g);
  double u = (b - y) / (2 - 2.0 * image->kb);
  double v = (r - y) / (2 - 2.0 * image->kr);

  values[0] = lrint (black + y * (cf_image_white (image) - black));
  values[1] = CLAMP (lrint (neutral + u * chroma_span (image)), 0, max_value);
  values[2] = CLAMP (lrint (neutral + v * chroma_span (image)), 0, max_value);
}

void
cf_image_color_values (const CfImage *image, uint32_t rgb, int values[3])
{
  const int channels[3] = { rgb >> 16 & 0xff, rgb >> 8 & 0xff, rgb & 0xff };

  if (image->format.family == CF_FAMILY_YUV) {
    yuv_values (image, channels, values);
    return;
  }

  for (int i = 0; i < 3; i++)
    values[i] = channels[i] * (image->format.sample_size == 1 ? 1 : 0x101);
  if (image->format.family == CF_FAMILY_GRAY)
    values[0] = cf_gray_bt601 (values[0], values[1], values[2]);
  for (int i = 0; i < 3; i++)
    values[i] = cf_compress_level (values[i], cf_image_black (image),
        cf_image_white (image) - cf_image_black (image),
        image->format.sample_size);
}
