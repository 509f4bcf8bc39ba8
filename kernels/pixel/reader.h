/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads a frame of any packing as one gray sample per pixel, of the frame's
 * sample size. Gray, edges and statistics all see their input this way. */
#pragma once

#include "kernels/pixel/color.h"
#include "kernels/pixel/packing.h"

/* Gray is (bias + the weighted samples of an RGB pixel) >> 16. Weights have 16
 * bits, and follow the order of the samples, or of the planes. */
typedef struct {
  uint32_t weight[4];
  uint32_t bias;
} CfGrayMix;

/* Stretches the codes from black to black + span over a whole sample. */
typedef struct {
  int black, span;
  uint32_t whole, fraction; /* of the factor; the latter in 2^-32 */
} CfGrayExpansion;

typedef struct {
  CfPacking packing;
  CfPlane plane[3]; /* all but planar RGB use the first alone */
  int width, height, row_bytes;
  bool aligned; /* all those planes' rows, to 16 bytes */
  CfGrayMix mix; /* RGB */
  int luma_offset; /* packed YUV */
  int shift, max_code; /* a 16-bit plane */
  bool expands;
  CfGrayExpansion expansion;
} CfGrayReader;

/* Expansion of 8-bit limited range, the only one at that depth. */
CF_INLINE uint8_t
cf_gray_expand8 (uint8_t code)
{
  uint8_t above_black = (code < 16 ? 16 : code > 235 ? 235 : code) - 16;

  return (uint16_t) (above_black * 255 + 109) / 219;
}

/* The fraction is rounded up, by too little to change any rounded result. */
CF_INLINE uint32_t
cf_gray_expand16 (const CfGrayExpansion *expansion, uint32_t code)
{
  int above_black = (int) code - expansion->black;

  above_black = above_black < 0 ? 0 : above_black;
  uint32_t step = above_black > expansion->span ? expansion->span : above_black;
  return step * expansion->whole +
      (uint32_t) (((uint64_t) step * expansion->fraction + (1U << 31)) >> 32);
}

/* Pixel @x of @rows, one for each of the reader's planes, before expansion.
 * @packing is the reader's, apart so that a loop can make it a constant. */
CF_INLINE uint32_t
cf_gray_code (const CfGrayReader *reader, CfPacking packing,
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
      return cf_sample_get (rows[0], x, 2) >> reader->shift & reader->max_code;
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

/* One pixel of the frame, before expansion. */
CF_INLINE uint32_t
cf_gray_code_at (const CfGrayReader *reader, CfPacking packing,
    const CfGrayMix *mix, int x, int y)
{
  const uint8_t *rows[3];

  for (int i = 0; i < 3; i++)
    rows[i] = reader->plane[i].data + y * reader->plane[i].stride;
  return cf_gray_code (reader, packing, mix, rows, x);
}

#ifndef __CUDACC__
/* With @full_range, codes are expanded to fill their samples. */
void cf_gray_reader_init (CfGrayReader *reader, const CfImage *image,
    CfGrayMethod method, bool full_range);

/* The mix that gives @method's gray of an RGB format. */
CfGrayMix cf_gray_mix (const CfFormat *format, CfGrayMethod method);

/* On the CPU, writes @count samples of row @y, from @x on, to @gray. */
void cf_gray_read_row (
    const CfGrayReader *reader, int x, int y, int count, uint8_t *gray);

/* The same samples: in the frame if it holds them as such, else in @scratch. */
const uint8_t *cf_gray_peek_row (
    const CfGrayReader *reader, int x, int y, int count, uint8_t *scratch);
#endif
