/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the sampler of sampler.h on the GPU. */
#pragma once

#include "kernels/device/floats.cuh"
#include "kernels/device/reduce.cuh"
#include "kernels/pixel/sampler.h"
#include "kernels/pixel/view.h"

/* Returns the resampled value of one pixel. The whole warp must call this, for
 * pixels of one row, because each lane computes the weight of one source row
 * for all lanes. */
template <typename Fetch>
CF_DEVICE float
sample_with_warp (Fetch fetch, CfScaleMethod method,
    const CfSamplerWindow &columns, const CfSamplerWindow &rows)
{
  constexpr int GROUP = 4; /* This many columns are loaded at once. */
  int most_columns = warp_max (columns.count);
  float sum = 0, total_across = 0, total_down = 0;

  for (int first = 0; first < most_columns; first += GROUP) {
    float down[GROUP] = {}, weights = 0;

    total_down = 0;
    for (int k = 0; k < rows.count; k++) {
      if (k % WARP == 0)
        weights = cf_sampler_weight (&rows, method, k + threadIdx.x);

      float weight = __shfl_sync (WHOLE_WARP, weights, k % WARP);
      total_down += weight;
#pragma unroll
      for (int i = 0; i < GROUP; i++)
        down[i] = fmaf (weight,
            fetch (columns.first + min (first + i, columns.count - 1),
                rows.first + k),
            down[i]);
    }
#pragma unroll
    for (int i = 0; i < GROUP; i++) {
      if (first + i < columns.count) {
        float weight = cf_sampler_weight (&columns, method, first + i);

        total_across += weight;
        sum = fmaf (weight, down[i], sum);
      }
    }
  }
  return cf_sampler_has_two_taps (method)
      ? sum
      : sum * (1 / total_across) * (1 / total_down);
}

template <int SIZE>
CF_DEVICE int
load_sample (const CfView &view, const uint8_t *sample)
{
  return SIZE == 1 ? __ldg (sample) : cf_view_value (&view, sample);
}

/* A block shares this. Its tile is one warp wide, and has a row for each
 * warp. */
struct SamplerTile {
  static constexpr int TAPS = 6 * CF_SAMPLER_MAX_TILE_ZOOM + 2;
  /* A lane filters this many source columns at once. */
  static constexpr int GROUP = 2;
  static constexpr int COLUMNS = 6 * GROUP * WARP;
  static_assert (COLUMNS >= (WARP - 1) * CF_SAMPLER_MAX_TILE_ZOOM + TAPS);

  /* Samples are read as denormals, and the weights in @down are this many times
   * too large. With ENLARGED, their total would overflow. */
  static constexpr float SCALE = 0x1p100F;

  float across[TAPS][WARP], down[CF_SAMPLER_TILE_ROWS][TAPS];
  float sums[CF_SAMPLER_TILE_ROWS][COLUMNS];
};

/* The whole block must call this. */
CF_DEVICE void
weigh_tile (SamplerTile &tile, CfScaleMethod method,
    const CfSamplerWindow &columns, const CfSamplerWindow &rows)
{
  __syncthreads ();
  for (int k = threadIdx.y; k < columns.count; k += CF_SAMPLER_TILE_ROWS)
    tile.across[k][threadIdx.x] = cf_sampler_weight (&columns, method, k);
  for (int k = threadIdx.x; k < rows.count; k += WARP)
    tile.down[threadIdx.y][k] =
        cf_sampler_weight (&rows, method, k) * SamplerTile::SCALE;
  __syncthreads ();
}

/* Does what sample_with_warp() does for more than two taps, but filters each
 * source column only once. No lane's window may begin or end before that of the
 * lane on its left. */
template <int SIZE>
CF_DEVICE float
sample_in_tile (SamplerTile &tile, const CfView &view,
    const CfSamplerWindow &columns, const CfSamplerWindow &rows)
{
  constexpr int GROUP = SamplerTile::GROUP;
  const float *weights = tile.down[threadIdx.y];
  float *sums = tile.sums[threadIdx.y];
  int left = __shfl_sync (WHOLE_WARP, columns.first, 0);
  int end = __shfl_sync (WHOLE_WARP, columns.first + columns.count, WARP - 1);
  float sum = 0, total_across = 0, total_down = 0;

  __syncwarp ();
  for (int x = threadIdx.x; left + x < end; x += GROUP * WARP) {
    const uint8_t *sample[GROUP];
    float down[GROUP] = {};

#pragma unroll
    for (int i = 0; i < GROUP; i++)
      sample[i] = view.origin + rows.first * view.y_step +
          min (left + x + i * WARP, end - 1) * (int) view.x_step;
#pragma unroll 4
    for (int k = 0; k < rows.count; k++) {
#pragma unroll
      for (int i = 0; i < GROUP; i++) {
        down[i] = fmaf (weights[k],
            __int_as_float (load_sample<SIZE> (view, sample[i])), down[i]);
        sample[i] += view.y_step;
      }
    }
#pragma unroll
    for (int i = 0; i < GROUP; i++)
      sums[x + i * WARP] = down[i] * (1 / (SamplerTile::SCALE * DENORMAL));
  }
  __syncwarp ();

  for (int k = 0; k < rows.count; k++)
    total_down += weights[k];
  for (int k = 0; k < columns.count; k++) {
    float weight = tile.across[k][threadIdx.x];

    total_across += weight;
    sum = fmaf (weight, sums[columns.first - left + k], sum);
  }
  return sum * (1 / total_across) * (1 / (total_down / SamplerTile::SCALE));
}

/* Returns a bilinear sample, with all four loads in flight at once. A missing
 * tap has a weight of 0. */
template <int SIZE>
CF_DEVICE float
sample_linear (const CfView &view, const CfSamplerWindow &columns,
    const CfSamplerWindow &rows)
{
  const uint8_t *upper = view.origin + rows.first * view.y_step +
      columns.first * (int) view.x_step;
  const uint8_t *lower = upper + (rows.count > 1 ? view.y_step : 0);
  int next = columns.count > 1 ? (int) view.x_step : 0;
  auto get = [&] (const uint8_t *at) { return load_sample<SIZE> (view, at); };
  auto mix = [] (float offset, float first, float second) {
    return fmaf (offset, second, (1 - offset) * first);
  };

  return mix (columns.offset, mix (rows.offset, get (upper), get (lower)),
      mix (rows.offset, get (upper + next), get (lower + next)));
}
