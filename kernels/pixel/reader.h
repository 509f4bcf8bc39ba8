/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The gray reader reads a frame of any packing as one gray sample per pixel, of
 * the frame's sample size. The gray, edge and statistics operations all read
 * their input this way. */
#pragma once

#include "kernels/pixel/color.h"
#include "kernels/pixel/packing.h"

/* Gray is (bias + the weighted samples of an RGB pixel) >> 16. Weights have 16
 * bits, and follow the order of the samples, or of the planes. */
typedef struct {
  uint32_t weight[4];
  uint32_t bias;
} CfGrayMix;

/* An expansion stretches the values from black to black + span over the full
 * range of a sample. */
typedef struct {
  int black, span;
  /* These are the parts of the factor. The fraction is in units of 2^-32. */
  uint32_t whole, fraction;
} CfGrayExpansion;

typedef struct {
  CfPacking packing;
  CfPlane plane[3]; /* Only planar RGB uses more than the first plane. */
  int width, height, row_bytes;
  bool aligned; /* All rows of those planes are aligned to 16 bytes. */
  CfGrayMix mix; /* Only RGB uses this. */
  int luma_offset; /* Only packed YUV uses this. */
  int shift, max_value; /* Only a plane of 16-bit samples uses these. */
  bool expands;
  CfGrayExpansion expansion;
} CfGrayReader;

/* Expands 8-bit limited range to full range. No other 8-bit input needs an
 * expansion. */
CF_INLINE uint8_t
cf_gray_expand8 (uint8_t sample)
{
  uint8_t above_black = (sample < 16 ? 16 : sample > 235 ? 235 : sample) - 16;

  return (uint16_t) (above_black * 255 + 109) / 219;
}

/* The fraction is rounded up, by too little to change any rounded result. */
CF_INLINE uint32_t
cf_gray_expand16 (const CfGrayExpansion *expansion, uint32_t sample)
{
  int above_black = (int) sample - expansion->black;

  above_black = above_black < 0 ? 0 : above_black;
  uint32_t step = above_black > expansion->span ? expansion->span : above_black;
  return step * expansion->whole +
      (uint32_t) (((uint64_t) step * expansion->fraction + (1U << 31)) >> 32);
}

/* Returns the gray of pixel @x before expansion. @rows has a row for each of
 * the reader's planes. @packing is the reader's; it is a separate argument so
 * that a loop can make it a constant. */
CF_INLINE uint32_t
cf_gray_value (const CfGrayReader *reader, CfPacking packing,
    const CfGrayMix *mix, const uint8_t *const rows[3], ptrdiff_t x)
{
  int size = cf_packing_sample_size (packing);
  int samples = cf_packing_samples (packing);
  uint32_t value = mix->bias;

  switch (packing) {
    case CF_PACKING_PLANE8:
      return rows[0][x];
    case CF_PACKING_PACKED_YUV:
      return cf_sample_get (rows[0], x, 2) >> 8 * reader->luma_offset & 0xff;
    case CF_PACKING_PLANE16:
      return cf_sample_get (rows[0], x, 2) >> reader->shift & reader->max_value;
    case CF_PACKING_PLANAR_RGB:
      for (int i = 0; i < 3; i++)
        value += mix->weight[i] * rows[i][x];
      return value >> 16;
    default:
      for (int i = 0; i < 4; i++) {
        if (i < samples)
          value +=
              mix->weight[i] * cf_sample_get (rows[0], x * samples + i, size);
      }
      return value >> 16;
  }
}

/* Returns the gray of the frame's pixel (@x, @y) before expansion. */
CF_INLINE uint32_t
cf_gray_value_at (const CfGrayReader *reader, CfPacking packing,
    const CfGrayMix *mix, int x, int y)
{
  const uint8_t *rows[3];

  for (int i = 0; i < 3; i++)
    rows[i] = reader->plane[i].data + y * reader->plane[i].stride;
  return cf_gray_value (reader, packing, mix, rows, x);
}

#ifndef __CUDACC__
/* With @full_range, the values are expanded to the full range of a sample. */
void cf_gray_reader_init (CfGrayReader *reader, const CfImage *image,
    CfGrayMethod method, bool full_range);

/* Returns the mix that computes gray from an RGB @format by @method. */
CfGrayMix cf_gray_mix (const CfFormat *format, CfGrayMethod method);

/* Writes @count gray samples of row @y, from @x on, to @gray. It runs on the
 * CPU. */
void cf_gray_read_row (
    const CfGrayReader *reader, int x, int y, int count, uint8_t *gray);

/* Returns the samples that cf_gray_read_row() would write. The result points
 * into the frame if they need no conversion, and otherwise to @scratch. */
const uint8_t *cf_gray_peek_row (
    const CfGrayReader *reader, int x, int y, int count, uint8_t *scratch);
#endif
