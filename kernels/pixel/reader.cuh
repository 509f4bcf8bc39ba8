/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the gray reader on the GPU, which reads runs of 16 pixels. Loading is
 * separate from converting, so that a thread has all its loads in flight at
 * once. */
#pragma once

#include "kernels/pixel/reader.h"

#include "kernels/device/packed.cuh"

template <CfPacking PACKING>
constexpr int SAMPLE_SIZE = cf_packing_sample_size (PACKING);
template <CfPacking PACKING>
constexpr int PLANES = PACKING == CF_PACKING_PLANAR_RGB ? 3 : 1;
template <CfPacking PACKING>
constexpr int PIXEL_BYTES = cf_packing_samples (PACKING) * SAMPLE_SIZE<PACKING>;
template <CfPacking PACKING>
constexpr int RUN_VECTORS = (PLANES<PACKING> * PIXEL_BYTES<PACKING>);
template <CfPacking PACKING>
constexpr bool IS_RGB = cf_packing_samples (PACKING) * PLANES<PACKING> >= 3;

/* A RawRun holds a run's bytes as they are in the frame, plane after plane. A
 * GrayRun holds its gray samples. */
template <CfPacking PACKING> using RawRun = Words<4 * RUN_VECTORS<PACKING>>;
template <int SIZE> using GrayRun = Words<4 * SIZE>;

/* Past the end of an aligned row, this loads the last vector again to avoid a
 * branch. */
template <CfPacking PACKING, bool ALIGNED>
CF_DEVICE RawRun<PACKING>
load_run (const CfGrayReader &reader, int2 at)
{
  int last_offset = (reader.row_bytes - 1) & -VECTOR_BYTES;
  RawRun<PACKING> run;

#pragma unroll
  for (int i = 0; i < RUN_VECTORS<PACKING>; i++) {
    const uint8_t *row =
        plane_row (reader.plane[i / PIXEL_BYTES<PACKING>], at.y);
    int offset =
        at.x * PIXEL_BYTES<PACKING> + i % PIXEL_BYTES<PACKING> * VECTOR_BYTES;

    run.set_vector (i,
        ALIGNED ? __ldg ((const uint4 *) (row +
                      (uint32_t) min (offset, last_offset)))
                : load_unaligned (row, offset, reader.row_bytes));
  }
  return run;
}

/* Loads the run that starts at position (i), for each i. Its row must be in the
 * frame. Pixels beyond the width are undefined. */
template <CfPacking PACKING, int N, class Function>
CF_DEVICE void
load_runs (
    const CfGrayReader &reader, RawRun<PACKING> (&runs)[N], Function position)
{
  if (reader.aligned) {
#pragma unroll
    for (int i = 0; i < N; i++)
      runs[i] = load_run<PACKING, true> (reader, position (i));
  } else {
#pragma unroll
    for (int i = 0; i < N; i++)
      runs[i] = load_run<PACKING, false> (reader, position (i));
  }
}

/* Returns the samples of 8-bit RGB pixel @i in one word, in the order of the
 * mix's weights. */
template <CfPacking PACKING>
CF_DEVICE uint32_t
rgb_pixel (const RawRun<PACKING> &run, int i)
{
  if constexpr (PACKING == CF_PACKING_RGB32) {
    return run[i];
  } else if constexpr (PACKING == CF_PACKING_RGB24) {
    return __funnelshift_r (
        run[3 * i / 4], run[(3 * i + 2) / 4], 3 * i % 4 * 8);
  } else {
    uint32_t red_green =
        __byte_perm (run[i / 4], run[4 + i / 4], i & 2 ? 0x7362 : 0x5140);

    return __byte_perm (
        red_green, run[8 + i / 4], (i & 1 ? 0x432 : 0x410) + (i % 4 << 8));
  }
}

/* Returns a run's gray before expansion, as cf_gray_value() defines it. */
template <CfPacking PACKING>
CF_DEVICE GrayRun<SAMPLE_SIZE<PACKING>>
gray_values (const CfGrayReader &reader, const CfGrayMix &mix,
    const RawRun<PACKING> &run)
{
  return make_words<4 * SAMPLE_SIZE<PACKING>> ([&] (int i) {
    if constexpr (PACKING == CF_PACKING_PLANE8) {
      return run[i];
    } else if constexpr (PACKING == CF_PACKING_PACKED_YUV) {
      return __byte_perm (
          run[2 * i], run[2 * i + 1], reader.luma_offset ? 0x7531 : 0x6420);
    } else if constexpr (PACKING == CF_PACKING_PLANE16) {
      return run[i] >> reader.shift & reader.max_value * EACH_HALFWORD;
    } else if constexpr (PACKING == CF_PACKING_RGB64) {
      /* The samples are dp2a's 16-bit operands, so the weights are applied one
       * byte at a time. */
      auto weigh = [&] (int word, int shift, uint32_t sum) {
        uint32_t bytes = 0;

#pragma unroll
        for (int k = 0; k < 4; k++)
          bytes |= (mix.weight[k] >> shift & 0xff) << 8 * k;
        return __dp2a_hi (
            run[word + 1], bytes, __dp2a_lo (run[word], bytes, sum));
      };
      auto sum = [&] (int word) {
        return weigh (word, 0, (weigh (word, 8, 0) << 8) + mix.bias);
      };

      return __byte_perm (sum (4 * i), sum (4 * i + 2), 0x7632);
    } else {
      /* dp2a multiplies two bytes by two 16-bit weights. The gray value is byte
       * 2 of the sum. */
      uint32_t front = join_halfwords (mix.weight[0], mix.weight[1]);
      uint32_t back = join_halfwords (mix.weight[2], mix.weight[3]);
      uint32_t sum[4];

#pragma unroll
      for (int k = 0; k < 4; k++) {
        uint32_t pixel = rgb_pixel<PACKING> (run, 4 * i + k);

        sum[k] = __dp2a_hi (back, pixel, __dp2a_lo (front, pixel, mix.bias));
      }
      return join_halfwords (__byte_perm (sum[0], sum[1], 0x62),
          __byte_perm (sum[2], sum[3], 0x62));
    }
  });
}

/* Applies cf_gray_expand8() to two halfwords. The factor is 1 + 36 / 219, and
 * half precision holds 36 / 219 well enough to round all 220 values
 * correctly. */
CF_DEVICE uint32_t
expand_halfwords (uint32_t halfwords)
{
  half2 steps = as_halves (__viaddmin_s16x2_relu (
      halfwords, (uint16_t) -16 * EACH_HALFWORD, 219 * EACH_HALFWORD));

  return as_halfwords (__hfma2 (steps, __float2half2_rn (36.0F / 219), steps));
}

/* Returns a run's gray, expanded to full range if the reader asks for that. */
template <CfPacking PACKING>
CF_DEVICE GrayRun<SAMPLE_SIZE<PACKING>>
gray_run (const CfGrayReader &reader, const RawRun<PACKING> &run)
{
  auto values = gray_values<PACKING> (reader, reader.mix, run);

  if (!reader.expands)
    return values;
  if constexpr (SAMPLE_SIZE<PACKING> == 1)
    return make_words<4> ([&] (int i) {
      return join_bytes (expand_halfwords (even_bytes (values[i])),
          expand_halfwords (odd_bytes (values[i])));
    });
  else
    return pack_samples<2, 8> ([&] (int i) {
      return cf_gray_expand16 (&reader.expansion, sample_of<2> (values, i));
    });
}
