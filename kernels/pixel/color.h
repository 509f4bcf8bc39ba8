/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file defines the ranges of sample values, and converts between colours,
 * gray and sample values. */
#pragma once

#include "kernels/core/image.h"

typedef enum {
  CF_GRAY_BT601,
  CF_GRAY_BT709,
  CF_GRAY_RED,
  CF_GRAY_GREEN,
  CF_GRAY_BLUE,
  CF_GRAY_ALPHA, /* This gives white if the format has no alpha. */
} CfGrayMethod;

/* These are OpenCV's weights, in units of 2^-15. */
enum {
  CF_GRAY_BT601_R = 9798,
  CF_GRAY_BT601_G = 19235,
  CF_GRAY_BT601_B = 3735
};

CF_INLINE uint32_t
cf_gray_bt601 (uint32_t r, uint32_t g, uint32_t b)
{
  return (CF_GRAY_BT601_R * r + CF_GRAY_BT601_G * g + CF_GRAY_BT601_B * b +
             16384) >>
      15;
}

/* These return the sample values of black and white in luma, gray or RGB. */
CF_INLINE int
cf_image_black (const CfImage *image)
{
  return image->limited_range ? 16 << (image->format.depth - 8) : 0;
}

CF_INLINE int
cf_image_white (const CfImage *image)
{
  return image->limited_range ? 235 << (image->format.depth - 8)
                              : cf_format_max_value (&image->format);
}

/* Maps @level, which spans the full range of a sample of @size bytes, to the
 * sample values from @black to @black + @span. */
CF_INLINE uint32_t
cf_compress_level (uint32_t level, uint32_t black, uint32_t span, int size)
{
  uint32_t max_level = size == 1 ? UINT8_MAX : UINT16_MAX;

  return black + (level * span + max_level / 2) / max_level;
}

CF_INLINE int
cf_format_neutral_chroma (const CfFormat *format)
{
  return 1 << (format->depth - 1);
}

#ifndef __CUDACC__
/* Each output is the sum of the three inputs, weighted by the first three
 * numbers of its row, plus the fourth number. */
typedef struct {
  double row[3][4];
} CfColorMatrix;

/* Returns the matrix from the sample values of @from to those of @to. Bayer
 * counts as RGB, and RGB becomes gray with the BT.601 weights. */
CfColorMatrix cf_color_matrix (const CfImage *from, const CfImage *to);

/* Sets @values to the sample values that show @rgb (0xRRGGBB) in @image. */
void cf_image_color_values (const CfImage *image, uint32_t rgb, int values[3]);
#endif
