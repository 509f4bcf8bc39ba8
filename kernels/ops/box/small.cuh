/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The 3x3 box, in registers. Vectors at the ends of a row are left to the
 * grid's first column of blocks, so that the others know no border. */
#pragma once

#include "kernels/ops/box/common.cuh"
#include "kernels/pixel/sample.h"

constexpr int WINDOW_ROWS = CF_BOX_WARP_ROWS + 2;

/* Where the vectors end whose windows lie inside the row, in bytes. */
CF_DEVICE int
interior_end (const CfBoxPlane &plane, int sample_size)
{
  return max ((cf_box_pixels_end (&plane) - 4) * sample_size & -VECTOR_BYTES,
      VECTOR_BYTES);
}

/* Row @r of the windows from @top on, which reach one row past the frame. */
CF_DEVICE const uint8_t *
window_row (const CfBoxPlane &plane, int top, int r)
{
  int inset = plane.border == CF_BORDER_REFLECT101 && plane.rows > 1;
  int y = top + r - 1, last = plane.rows - 1;

  if (r == 0)
    y = top == 0 ? inset : y;
  else if (r > 1)
    y = y > last ? last - inset : y;
  return plane_row (plane.in, y);
}

template <int SAMPLE_SIZE>
CF_DEVICE void
blur_row_ends (const CfBoxPlane &plane, int top)
{
  constexpr int HEAD = VECTOR_BYTES / SAMPLE_SIZE;
  int skipped = interior_end (plane, SAMPLE_SIZE) / SAMPLE_SIZE - HEAD;

  for (int n = threadIdx.x; n + skipped < plane.length; n += warpSize) {
    int i = n < HEAD ? n : n + skipped, step = plane.parity[i & 1].step;
    int columns[3] = { cf_box_column (&plane, i - step), i,
      cf_box_column (&plane, i + step) };
    uint32_t sums[WINDOW_ROWS] = {};

#pragma unroll
    for (int r = 0; r < WINDOW_ROWS; r++) {
      const uint8_t *row = window_row (plane, top, r);

#pragma unroll
      for (int column : columns)
        sums[r] += cf_sample_get (row, column, SAMPLE_SIZE) >> plane.shift;
    }

#pragma unroll
    for (int r = 0; r < CF_BOX_WARP_ROWS; r++) {
      uint32_t mean = (sums[r] + sums[r + 1] + sums[r + 2] + 4) / 9;

      if (top + r < plane.bottom)
        cf_sample_set (plane_row (plane.out, top + r), i, SAMPLE_SIZE,
            i == plane.spare ? 0 : mean << plane.shift);
    }
  }
}

/* The column sum of sample @i. For bytes, spread() has put two sums in each
 * word, so the upper field of the result is that of sample @i + 2. */
template <int SAMPLE_SIZE>
CF_DEVICE uint32_t
sums_at (const uint32_t *columns, int i)
{
  if (SAMPLE_SIZE == 2)
    return columns[i];

  int index = i / 4 * 2 + i % 2;
  return i % 4 < 2 ? columns[index]
                   : __byte_perm (columns[index], columns[index + 2], 0x5432);
}

/* The rounded mean of a 3x3 window of bytes, in each field, from its three
 * column sums. Half precision holds integers up to 2048, and a window's sum
 * reaches 2295, so 170 * 9 is taken off before the division and 170 added after
 * it. 0x8000 is the sign bit: see "Integers as half precision" in
 * docs/packed-arithmetic.md. */
CF_DEVICE uint32_t
byte_means (uint32_t left, uint32_t middle, uint32_t right)
{
  half2 sum =
      __hadd2 (as_halves ((0x8000 + 170 * 9) * EACH_FIELD - left - right),
          as_halves (middle));

  return as_fields (
      __hfma2 (sum, __float2half2_rn (1.0f / 9), as_halves (170 * EACH_FIELD)));
}

/* The whole warp must call this, as a lane gets the column sums beside its
 * vector from its two neighbours. */
template <int SAMPLE_SIZE, typename Step>
CF_DEVICE Words<4>
blur_vector (const Words<4> *rows, int shift)
{
  constexpr int SIDE = 2 * SAMPLE_SIZE;
  uint32_t columns[8 + 2 * SIDE] = {}, *own = columns + SIDE;

#pragma unroll
  for (int i = 0; i < 8; i++) {
#pragma unroll
    for (int r = 0; r < 3; r++)
      own[i] += spread<SAMPLE_SIZE> (rows[r][i / 2], i % 2, shift);
  }
#pragma unroll
  for (int i = 0; i < min (SIDE, Step::PERIOD); i++) {
    own[-1 - i] = __shfl_up_sync (WHOLE_WARP, own[7 - i], 1);
    own[8 + i] = __shfl_down_sync (WHOLE_WARP, own[i], 1);
  }

  auto mean = [&] (int i) {
    uint32_t left = sums_at<SAMPLE_SIZE> (columns, i - Step::of (i));
    uint32_t middle = sums_at<SAMPLE_SIZE> (columns, i);
    uint32_t right = sums_at<SAMPLE_SIZE> (columns, i + Step::of (i));

    return SAMPLE_SIZE == 1 ? byte_means (left, middle, right)
                            : (left + middle + right + 4) / 9;
  };
  return make_words<4> ([&] (int w) {
    int i = 4 + w * 4 / SAMPLE_SIZE;

    return SAMPLE_SIZE == 1 ? join_bytes (mean (i), mean (i + 1))
                            : join_fields (mean (i), mean (i + 1)) << shift;
  });
}

template <int SAMPLE_SIZE, bool ALIGNED>
CF_DEVICE void
blur_3x3 (const CfBoxArguments &args)
{
  int index = cf_bands_plane (&args.bands, blockIdx.y);
  const CfBoxPlane plane = args.plane[index];
  int band = blockIdx.y - args.bands.first[index];
  int top = plane.top + (band * CF_BOX_WARPS + threadIdx.y) * CF_BOX_WARP_ROWS;
  int left = (blockIdx.x - 1) * CF_BOX_WARP_VECTORS * VECTOR_BYTES;
  int offset = left + (threadIdx.x - 1) * VECTOR_BYTES;
  int row_bytes = plane.length * SAMPLE_SIZE;
  int end = interior_end (plane, SAMPLE_SIZE);
  bool writes =
      threadIdx.x - 1 < CF_BOX_WARP_VECTORS && offset > 0 && offset < end;
  Words<4> rows[WINDOW_ROWS];

  if (top >= plane.bottom || left >= end)
    return;
  if (blockIdx.x == 0)
    return blur_row_ends<SAMPLE_SIZE> (args.plane[index], top);

#pragma unroll
  for (int r = 0; r < WINDOW_ROWS; r++)
    rows[r].set_vector (0,
        load_row<ALIGNED> (window_row (plane, top, r),
            offset > 0 && offset < row_bytes ? offset : 0, row_bytes));

  with_steps<SAMPLE_SIZE> (plane, [&] (auto steps) {
#pragma unroll
    for (int r = 0; r < CF_BOX_WARP_ROWS; r++) {
      Words<4> means =
          blur_vector<SAMPLE_SIZE, decltype (steps)> (rows + r, plane.shift);

      if (!writes || top + r >= plane.bottom)
        continue;
      if (ALIGNED)
        *(uint4 *) (plane_row (plane.out, top + r) + offset) = means.vector (0);
      else
        store_words (plane.out, top + r, offset, row_bytes, means);
    }
  });
}
