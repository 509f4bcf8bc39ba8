/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The gray reader on the device, a run of 16 pixels at a time. Loading is apart
 * from converting, so that a thread has all its loads in flight at once. */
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

/* A run as it lies in the frame, plane after plane, and its gray samples. */
template <CfPacking PACKING> using RawRun = Words<4 * RUN_VECTORS<PACKING>>;
template <int SIZE> using GrayRun = Words<4 * SIZE>;

/* Past the end of the row it loads the last vector again, to spare a branch. */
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

/* Loads the run that starts at position (i) for each i. Its row must be in the
 * frame; pixels beyond the width have no particular value. */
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

/* The samples of 8-bit RGB pixel @i in one word, in the order of the mix. */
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

/* A run's gray before expansion, as cf_gray_code() defines it. */
template <CfPacking PACKING>
CF_DEVICE GrayRun<SAMPLE_SIZE<PACKING>>
gray_codes (const CfGrayReader &reader, const CfGrayMix &mix,
    const RawRun<PACKING> &run)
{
  return make_words<4 * SAMPLE_SIZE<PACKING>> ([&] (int i) {
    if constexpr (PACKING == CF_PACKING_PLANE8) {
      return run[i];
    } else if constexpr (PACKING == CF_PACKING_PACKED_YUV) {
      return __byte_perm (
          run[2 * i], run[2 * i + 1], reader.luma_offset ? 0x7531 : 0x6420);
    } else if constexpr (PACKING == CF_PACKING_PLANE16) {
      return run[i] >> reader.shift & reader.max_code * EACH_FIELD;
    } else if constexpr (PACKING == CF_PACKING_RGB64) {
      /* The samples are dp2a's 16-bit operands, so weights go bytewise. */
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
      /* dp2a multiplies two bytes by two 16-bit weights. Gray is byte 2. */
      uint32_t front = join_fields (mix.weight[0], mix.weight[1]);
      uint32_t back = join_fields (mix.weight[2], mix.weight[3]);
      uint32_t sum[4];

#pragma unroll
      for (int k = 0; k < 4; k++) {
        uint32_t pixel = rgb_pixel<PACKING> (run, 4 * i + k);

        sum[k] = __dp2a_hi (back, pixel, __dp2a_lo (front, pixel, mix.bias));
      }
      return join_fields (__byte_perm (sum[0], sum[1], 0x62),
          __byte_perm (sum[2], sum[3], 0x62));
    }
  });
}

/* cf_gray_expand8() on two fields. Of the factor 1 + 36 / 219, half precision
 * holds the fraction well enough to round all 220 steps correctly. */
CF_DEVICE uint32_t
expand_fields (uint32_t fields)
{
  half2 steps = as_halves (__viaddmin_s16x2_relu (
      fields, (uint16_t) -16 * EACH_FIELD, 219 * EACH_FIELD));

  return as_fields (__hfma2 (steps, __float2half2_rn (36.0F / 219), steps));
}

/* A run's gray, expanded if the reader says so. */
template <CfPacking PACKING>
CF_DEVICE GrayRun<SAMPLE_SIZE<PACKING>>
gray_run (const CfGrayReader &reader, const RawRun<PACKING> &run)
{
  auto codes = gray_codes<PACKING> (reader, reader.mix, run);

  if (!reader.expands)
    return codes;
  if constexpr (SAMPLE_SIZE<PACKING> == 1)
    return make_words<4> ([&] (int i) {
      return join_bytes (expand_fields (even_bytes (codes[i])),
          expand_fields (odd_bytes (codes[i])));
    });
  else
    return pack_samples<2, 8> ([&] (int i) {
      return cf_gray_expand16 (&reader.expansion, sample_of<2> (codes, i));
    });
}
