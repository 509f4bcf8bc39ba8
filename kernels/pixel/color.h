/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What codes mean: their range, the gray of a colour, and the codes of one. */
#pragma once

#include "kernels/core/image.h"

typedef enum {
  CF_GRAY_BT601,
  CF_GRAY_BT709,
  CF_GRAY_RED,
  CF_GRAY_GREEN,
  CF_GRAY_BLUE,
  CF_GRAY_ALPHA, /* white for a format without alpha */
} CfGrayMethod;

/* OpenCV's weights, in 15 bits. */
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

/* The codes of black and of white in luma, gray or a colour channel. */
CF_INLINE int
cf_image_black (const CfImage *image)
{
  return image->limited_range ? 16 << (image->format.depth - 8) : 0;
}

CF_INLINE int
cf_image_white (const CfImage *image)
{
  return image->limited_range ? 235 << (image->format.depth - 8)
                              : cf_format_max_code (&image->format);
}

/* The code that shows a level, which fills a sample of @size bytes, where codes
 * run from @black to @black + @span. */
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
/* Each output is its row's last number, plus the others times the inputs. */
typedef struct {
  double row[3][4];
} CfColorMatrix;

/* From the codes of @from to those of @to. Bayer counts as RGB, and the gray of
 * RGB is BT.601's. */
CfColorMatrix cf_color_matrix (const CfImage *from, const CfImage *to);

/* The codes of the colour components that show @rgb (0xRRGGBB) in @image. */
void cf_image_color_codes (const CfImage *image, uint32_t rgb, int codes[3]);
#endif
