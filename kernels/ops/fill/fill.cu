/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/window/regions.cuh"
#include "kernels/ops/fill/plan.h"

template <int SAMPLE_SIZE>
CF_DEVICE uint32_t
blend_word (uint32_t word, uint32_t values, uint32_t alpha, int shift)
{
  auto blend = [&] (int i) {
    return cf_paint_blend (
        spread<2> (word, i, shift), sample_of<2> (&values, i), alpha);
  };

  if (SAMPLE_SIZE == 1)
    return scale_bytes (word, 255 - alpha, even_bytes (values) * alpha,
        odd_bytes (values) * alpha);
  return join_halfwords (blend (0), blend (1)) << shift;
}

template <int SAMPLE_SIZE>
CF_DEVICE void
paint (const CfFillArguments &args)
{
  Band band (args.frame.bands);
  const CfWindowPlane &plane = args.frame.plane[band.index];
  const CfFillPattern &pattern = args.plan.pattern[band.index];
  int top = (band.number * CF_WINDOW_WARPS + threadIdx.y) * CF_WINDOW_WARP_ROWS;
  int offset = (blockIdx.x * WARP + threadIdx.x) * VECTOR_BYTES;
  int row_bytes = plane.length * SAMPLE_SIZE;
  uint32_t covered[CF_WINDOW_WARP_ROWS];
  Words<4> rows[CF_WINDOW_WARP_ROWS];

#pragma unroll
  for (int r = 0; r < CF_WINDOW_WARP_ROWS; r++) {
    covered[r] = args.list.count > 0 ? 0 : UINT32_MAX;
    rows[r] = load_words<4> (
        plane.in, min (top + r, plane.rows - 1), offset, row_bytes);
  }
  find_cover (covered, args.list, plane, SAMPLE_SIZE, offset, top);

#pragma unroll
  for (int w = 0; w < 4; w++) {
    int place = offset % CF_FILL_PERIOD / 4 + w;
    uint32_t values = pattern.samples[place], painted = pattern.painted[place];

#pragma unroll
    for (int r = 0; r < CF_WINDOW_WARP_ROWS; r++) {
      uint32_t chosen = painted & bytes_from_bits (covered[r] >> 4 * w);
      uint32_t blended = blend_word<SAMPLE_SIZE> (
          rows[r][w], values, args.plan.alpha, plane.shift);

      rows[r][w] = ((blended & chosen) | (rows[r][w] & ~chosen)) &
          value_bits (plane, offset + 4 * w);
    }
  }

#pragma unroll
  for (int r = 0; r < CF_WINDOW_WARP_ROWS; r++) {
    if (top + r < plane.rows)
      store_words (plane.out, top + r, offset, row_bytes, rows[r]);
  }
}

CF_KERNEL (cf_fill_8, CfFillArguments, (WARP * CF_WINDOW_WARPS), paint<1>)
CF_KERNEL (cf_fill_16, CfFillArguments, (WARP * CF_WINDOW_WARPS), paint<2>)
