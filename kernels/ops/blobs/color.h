/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends use these to read a pixel's colour, and to compare it with a
 * range of hue, saturation and value. */
#pragma once

#include "kernels/ops/blobs/blobs.h"
#include "kernels/pixel/reader.h"

#include <math.h>

/* This reads the three colour components of a frame. A pixel has the chroma of
 * the sample that covers it, and gray has no second or third component. */
typedef struct {
  CfGrayReader gray;
  CfGrayMix channels[3]; /* For RGB, each of these picks one component. */
  bool has_chroma;
  CfComponent chroma[2];
  CfPlane chroma_planes[2];
  int chroma_row_bytes;
} CfBlobsColorReader;

typedef struct {
  /* Red, green and blue, from 0 to 255, are the samples less their zeros, times
   * these factors. A gray pixel thus gives three equal values. */
  float zeros[3], factors[3][3];
  /* Hue is in sixths of the circle, and value runs to 255. */
  float hue[2], saturation[2], value[2];
  bool hue_wraps;
} CfBlobsColorRange;

CF_INLINE float
cf_blobs_larger (float a, float b)
{
  return a > b ? a : b;
}

CF_INLINE float
cf_blobs_smaller (float a, float b)
{
  return a < b ? a : b;
}

CF_INLINE float
cf_blobs_channel (
    const CfBlobsColorRange *range, bool is_rgb, int c, const float samples[3])
{
  const float *factors = range->factors[c], *zeros = range->zeros;
  float level = is_rgb ? factors[c] * (samples[c] - zeros[c])
                       : fmaf (factors[2], samples[2] - zeros[2],
                             fmaf (factors[1], samples[1] - zeros[1],
                                 factors[0] * (samples[0] - zeros[0])));

  return cf_blobs_smaller (cf_blobs_larger (level, 0), UINT8_MAX);
}

/* Returns whether a pixel lies in @range. Hue and saturation are quotients, so
 * their limits are multiplied by the divisors. As in OpenCV, gray has a hue of
 * 0, and black a saturation of 0. */
CF_INLINE bool
cf_blobs_color_matches (
    const CfBlobsColorRange *range, bool is_rgb, const float samples[3])
{
  float red = cf_blobs_channel (range, is_rgb, 0, samples);
  float green = cf_blobs_channel (range, is_rgb, 1, samples);
  float blue = cf_blobs_channel (range, is_rgb, 2, samples);
  float value = cf_blobs_larger (cf_blobs_larger (red, green), blue);
  float chroma = value - cf_blobs_smaller (cf_blobs_smaller (red, green), blue);
  float sector = value == red ? (green < blue ? 6.0F : 0.0F)
                              : (value == green ? 2.0F : 4.0F);
  float rest =
      value == red ? green - blue : (value == green ? blue - red : red - green);
  float hue = fmaf (sector, chroma, rest);
  float hue_divisor = chroma > 0 ? chroma : 1;
  float saturation_divisor = value > 0 ? value : 1;
  int hue_limits_met = (hue >= range->hue[0] * hue_divisor) +
      (hue <= range->hue[1] * hue_divisor);

  return (hue_limits_met + range->hue_wraps >= 2) &
      (chroma >= range->saturation[0] * saturation_divisor) &
      (chroma <= range->saturation[1] * saturation_divisor) &
      (value >= range->value[0]) & (value <= range->value[1]);
}

#ifndef __CUDACC__
CfBlobsColorReader cf_blobs_color_reader_new (const CfImage *image);
CfBlobsColorRange cf_blobs_color_range_new (
    const CfImage *image, const CfBlobsParams *params);

/* Returns the matrix from the samples of @image to RGB from 0 to 255. */
CfColorMatrix cf_blobs_rgb_matrix (const CfImage *image);
#endif
