/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel applies filters of up to two taps to 16-bit samples, without
 * levels. A thread computes one output word in each of several rows, and loads
 * each tap separately. */
#pragma once

#include "kernels/ops/convert/scale/finish.cuh"

/* A filter of one tap reads it twice, the second time with a weight of 0. */
struct TwoTaps {
  int first;
  float weight[2];

  __device__ __forceinline__ float blend (float one, float other) const
  {
    return fmaf (weight[1], other, weight[0] * one);
  }
};

CF_DEVICE TwoTaps
look_up_taps (const CfFilter &filter, int position)
{
  int i = clamp_index (position, filter.size);

  return { __ldg (filter.first + i),
    { __ldg (filter.weights + i),
        filter.taps == 2 ? __ldg (filter.weights + (filter.size + i)) : 0 } };
}

/* This holds the taps of one column of output samples. */
struct DeepColumn {
  TwoTaps taps;
  CfPlane tap[2];
  bool shown;
  int fill;

  /* @part has one slot or two, and @i is one of the two samples of @word. */
  __device__ __forceinline__ DeepColumn (
      const CfScaleArguments &args, const CfScalePart &part, int word, int i)
  {
    const CfScaleSlot &slot =
        args.slot[part.first_slot + i * (part.n_slots - 1)];
    const CfPlane &in = args.in[part.first_source];
    int x = (part.n_slots == 1 ? 2 * word + i : word) - slot.left;

    taps = look_up_taps (slot.filter, x);
#pragma unroll
    for (int k = 0; k < 2; k++) {
      int pixel = taps.first + k * (slot.filter.taps - 1);

      tap[k] = { in.data + 2 * (pixel * slot.source_step + slot.source_offset),
        in.stride };
    }
    shown = slot.source >= 0 && in_range (x, slot.filter.size);
    fill = slot.fill;
  }

  /* The weights of @rows are multiplied by ENLARGED. The second tap lies
   * @second rows below the first. */
  __device__ __forceinline__ int sample (
      const TwoTaps &rows, int second, int shift) const
  {
    auto load = [&] (int k, int y) {
      return __int_as_float (
          __ldg ((const uint16_t *) column_row (tap[k], y)) >> shift);
    };
    auto down = [&] (int k) {
      return rows.blend (load (k, rows.first), load (k, rows.first + second));
    };

    return round_to_int (taps.blend (down (0), down (1)), DENORMAL * ENLARGED);
  }
};

CF_DEVICE void
resize_bilinear_16 (const CfScaleArguments &args)
{
  constexpr int BATCH = CF_BILINEAR_BATCH (2);
  int index = cf_bands_plane (&args.bands, blockIdx.y);
  const CfScalePart &part = args.part[index];
  int top = (blockIdx.y - args.bands.first[index]) * args.band_rows;
  int count = min (part.rows - top, args.band_rows);
  int word = blockIdx.x * CF_BILINEAR_THREADS + threadIdx.x;
  int samples = part.units * part.n_slots - 2 * word, lane = threadIdx.x % WARP;

  if (samples + 2 * lane <= 0)
    return;

  /* Each lane looks up one row of the vertical filter for the warp. */
  const TwoTaps own = look_up_taps (part.filter, top + lane - part.top);
  const DeepColumn columns[] = { { args, part, word, 0 },
    { args, part, word, 1 } };
  uint32_t shown =
      join_halfwords (columns[0].shown, columns[1].shown) * UINT16_MAX;
  uint32_t fill = join_halfwords (columns[0].fill, columns[1].fill);
  CfPlane out = args.slot[part.first_slot].out;

  out.data = plane_row (out, top) + 4 * word;
#pragma unroll 1
  for (int start = 0; start < count; start += BATCH) {
    uint32_t words[BATCH];

#pragma unroll
    for (int r = 0; r < BATCH; r++) {
      auto of_row = [&] (auto value) {
        return __shfl_sync (WHOLE_WARP, value, start + r);
      };
      const TwoTaps rows = { of_row (own.first),
        { of_row (own.weight[0] * ENLARGED),
            of_row (own.weight[1] * ENLARGED) } };
      /* A sample that keeps 10 bits in its low end may hold a larger number, so
       * the result is clamped. */
      auto sample = [&] (int i) {
        return min (columns[i].sample (rows, part.filter.taps - 1, args.shift),
            args.out_max);
      };
      uint32_t mask =
          in_range (top + start + r - part.top, part.filter.size) ? shown : 0;

      words[r] =
          ((join_halfwords (sample (0), sample (1)) & mask) | (fill & ~mask))
          << args.shift;
    }
    store_batch (out, words, count - start, 2 * samples);
    out.data = column_row (out, BATCH);
  }
}
