/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel applies only the levels, a vector at a time. The input and the
 * output have the same format and size. */
#pragma once

#include "kernels/ops/convert/scale/instructions.cuh"
#include "kernels/ops/convert/scale/launch.h"

/* Putting a sample into the low bits of the bias gives a biased float without a
 * conversion instruction. */
template <int SAMPLE_SIZE>
CF_DEVICE uint32_t
level_word (uint32_t word, const CfLevels *levels, const CfGainArguments &args)
{
  auto biased = [&] (int selector) {
    return __uint_as_float (
        __byte_perm (word, __float_as_uint (CF_BIAS), selector));
  };

  if constexpr (SAMPLE_SIZE == 1) {
    float values[4];

#pragma unroll
    for (int i = 0; i < 4; i++)
      values[i] = cf_levels_apply (levels[i], biased (0x7440 + i));
    return saturate_bytes (values);
  } else {
    auto sample = [&] (int i) {
      /* A sample that keeps 10 bits in its low end may hold a larger number, so
       * the value is clamped. */
      float value =
          fminf (biased (i ? 0x7432 : 0x7410), CF_BIAS + args.max_value);

      return cf_round_sample (
          cf_levels_apply (levels[i], value), args.max_value);
    };

    word = word >> args.shift & (0xffff >> args.shift) * EACH_HALFWORD;
    return join_halfwords (sample (0), sample (1)) << args.shift;
  }
}

template <int SAMPLE_SIZE>
CF_DEVICE void
apply_gain (const CfGainArguments &args)
{
  int index = cf_bands_plane (&args.bands, blockIdx.y);
  const CfGainRows plane = args.plane[index];
  int band = blockIdx.y - args.bands.first[index];
  int top = (band * CF_GAIN_WARPS + threadIdx.y) * CF_GAIN_ROWS;
  int offset = (blockIdx.x * WARP + threadIdx.x) * VECTOR_BYTES;
  Words<4> rows[CF_GAIN_ROWS];

  if (offset >= plane.row_bytes)
    return;
#pragma unroll
  for (int r = 0; r < CF_GAIN_ROWS; r++)
    rows[r] = load_words<4> (
        plane.in, min (top + r, plane.rows - 1), offset, plane.row_bytes);

#pragma unroll
  for (int r = 0; r < CF_GAIN_ROWS && top + r < plane.rows; r++) {
    store_words (plane.out, top + r, offset, plane.row_bytes,
        make_words<4> ([&] (int w) {
          return level_word<SAMPLE_SIZE> (
              rows[r][w], plane.levels + w * 4 / SAMPLE_SIZE % 4, args);
        }));
    cf_clear_spare_byte (
        plane_row (plane.out, top + r), plane.spare, offset, VECTOR_BYTES);
  }
}
