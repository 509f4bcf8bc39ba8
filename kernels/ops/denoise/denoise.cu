/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/device/reduce.cuh"
#include "kernels/ops/denoise/strip.cuh"

#include <type_traits>

/* Calls @function with the period as a constant. */
template <class Function>
CF_DEVICE void
with_period (int period, Function function)
{
  if (period == 1)
    function (std::integral_constant<int, 1> ());
  else if (period == 2)
    function (std::integral_constant<int, 2> ());
  else
    function (std::integral_constant<int, 4> ());
}

/* Returns the index of the thread's tile in its block. */
CF_DEVICE int
own_tile ()
{
  return threadIdx.x / WARP * CF_WARP_TILES + threadIdx.x % CF_WARP_TILES;
}

template <int PERIOD, int SIZE>
CF_DEVICE void
measure_tile (
    const Strip<SIZE> &strip, const Words<4> &gains, CfMeasures &all, int index)
{
  Moments<PERIOD> moments (strip);
  float values[CF_CELL_SIDE * CF_TILE_SIDE];

#pragma unroll
  for (int i = 0; i < CF_CELL_SIDE * CF_TILE_SIDE; i++)
    values[i] = strip.value (i % CF_TILE_SIDE, i / CF_TILE_SIDE);

#pragma unroll
  for (int slot = 0; slot < PERIOD; slot++) {
    float detail = tile_total<PERIOD> (slot,
        [&] (int i) { return cf_cell_detail (moments.cell[i], gains[i]); });
    float grain = tile_total<PERIOD> (
        slot, [&] (int i) { return cf_cell_grain (values, PERIOD, i); });
    float measures[CF_N_MEASURES];

    cf_tile_measures (
        detail, grain, moments.tile[slot], gains[slot], PERIOD, measures);
#pragma unroll
    for (int i = 0; i < CF_N_MEASURES; i++) {
      if (threadIdx.x % WARP < CF_WARP_TILES)
        all[slot][i][index] = measures[i];
    }
  }
}

/* A whole warp calls this. */
CF_DEVICE float
find_quantile (const float (&measures)[CF_SURVEY_TILES], CfMeasure measure)
{
  const float4 own = __ldcg ((const float4 *) measures + threadIdx.x % WARP);
  auto count_below = [&] (float bound) {
    return warp_sum (
        (own.x < bound) + (own.y < bound) + (own.z < bound) + (own.w < bound));
  };
  uint32_t count = count_below (CF_BLANK);
  float quantile = 0;

  static_assert (CF_SURVEY_TILES == 4 * WARP, "a lane has four measures");
  for (int i = 1; count >= CF_SURVEY_MIN_TILES && i < CF_QUANTILE_BITS; i++) {
    float candidate = cf_quantile_candidate (quantile, i);

    if (count_below (candidate) <= (uint32_t) cf_quantile_rank (measure, count))
      quantile = candidate;
  }
  return quantile;
}

/* A whole block calls this, once all the plane's tiles have been measured. */
CF_DEVICE void
update_noise (const CfDenoisePlan &plan, const CfDenoisePlane &plane,
    const CfMeasures &measures)
{
  __shared__ float quantiles[CF_MAX_SLOTS][CF_N_MEASURES];
  float ceiling = plan.has_ceiling && threadIdx.x < plane.period
      ? plane.noise[threadIdx.x].ceiling
      : 0;

  for (int i = threadIdx.x / WARP; i < plane.period * CF_N_MEASURES;
       i += CF_SURVEY_WARPS) {
    int slot = i / CF_N_MEASURES, measure = i % CF_N_MEASURES;
    float quantile =
        find_quantile (measures[slot][measure], (CfMeasure) measure);

    if (threadIdx.x % WARP == 0)
      quantiles[slot][measure] = quantile;
  }
  __syncthreads ();

  if (threadIdx.x < plane.period)
    plane.noise[threadIdx.x] = cf_noise_update (
        ceiling, quantiles[threadIdx.x], plan.least_noise, plan.noise_factor);
}

/* The grid's y is the plane. */
template <int SIZE>
CF_DEVICE void
survey (const CfDenoisePlan &plan)
{
  __shared__ bool is_last;
  const CfDenoisePlane &plane = plan.plane[blockIdx.y];
  CfSurvey &results = plan.surveys[blockIdx.y];

  start_kernel_after ();
  if (plane.whole_columns == 0 || plane.whole_rows == 0)
    return;

  if (own_tile () < CF_SURVEY_BLOCK_TILES) {
    int index = blockIdx.x * CF_SURVEY_BLOCK_TILES + own_tile ();
    Strip<SIZE> strip (plan, plane,
        cf_survey_column (index, plane.whole_columns),
        cf_survey_row (index, plane.whole_rows));
    Words<4> gains;

    gains.set_vector (0, *strip.kept_gains);
    strip.load ();
    with_period (plane.period, [&] (auto period) {
      measure_tile<decltype (period)::value> (
          strip, gains, results.measures, index);
    });
  }
  __syncthreads ();
  if (threadIdx.x == 0)
    is_last = is_last_block (&results.blocks_done);
  __syncthreads ();
  if (is_last)
    update_noise (plan, plane, results.measures);
}

template <int PERIOD, int SIZE>
CF_DEVICE void
smooth_and_write (Strip<SIZE> &strip, const CfBlend *blends)
{
  CfSmoothing smoothings[CF_ROW_CELLS];
  auto deviation = [&] (int x, int y) {
    return strip.kept (x, y) -
        strip.kept (cf_cell_column (PERIOD, cf_column_cell (PERIOD, x), 0), 0);
  };

  keep_packed (strip.history);
#pragma unroll
  for (int i = 0; i < CF_ROW_CELLS; i++)
    smoothings[i] = cf_smooth_cell (cell_moments<PERIOD> (i, deviation),
        blends[i].noise_left, strip.plan.max_smoothing);
  keep_packed (strip.history);
  strip.write ([&] (int x, int y) {
    return cf_smoothing_apply (smoothings[cf_column_cell (PERIOD, x)],
        strip.kept (x, y), deviation (x, y));
  });
}

template <int PERIOD, int SIZE>
CF_DEVICE void
filter_strip (Strip<SIZE> &strip, Words<4> gains)
{
  keep_packed (strip.in);
  keep_packed (strip.history);

  Moments<PERIOD> moments (strip);
  CfBlend blends[CF_ROW_CELLS];

  /* So far this has only read, and so could overlap with the survey. */
  await_kernel_before ();
#pragma unroll
  for (int slot = 0; slot < PERIOD; slot++) {
    float4 loaded = __ldca ((const float4 *) &strip.plane.noise[slot]);
    CfNoise noise = { loaded.x, loaded.y, loaded.z };
    float energy = tile_total<PERIOD> (slot, [&] (int i) {
      return cf_cell_share (moments.cell[i], PERIOD, noise.per_detail);
    });

#pragma unroll
    for (int i = slot; i < CF_ROW_CELLS; i += PERIOD)
      blends[i] = cf_filter_cell (moments.cell[i], moments.tile[slot], energy,
          PERIOD, noise, strip.plan.min_gain, &gains[i]);
  }
  *strip.kept_gains = gains.vector (0);
  keep_packed (strip.in);
  keep_packed (strip.history);
  strip.blend ([&] (int x) { return blends[cf_column_cell (PERIOD, x)]; });
  smooth_and_write<PERIOD> (strip, blends);
}

template <int SIZE, bool IS_ADAPTIVE>
CF_DEVICE void
filter (const CfDenoisePlan &plan)
{
  int band = plan.goes_up ? gridDim.y - 1 - blockIdx.y : blockIdx.y;
  int index = cf_bands_plane (&plan.bands, band);
  const CfDenoisePlane &plane = plan.plane[index];
  int column = blockIdx.x * CF_DENOISE_WARPS * CF_WARP_TILES + own_tile ();
  int row = band - plan.bands.first[index];

  if (column >= plane.tile_columns)
    return;

  Strip<SIZE> strip (plan, plane, column, row);
  bool is_forgotten = cf_tile_is_forgotten (&plan, &plane, column, row);

  if constexpr (IS_ADAPTIVE) {
    Words<4> gains;

    gains.set_vector (0, is_forgotten ? uint4{} : *strip.kept_gains);
    strip.load ();
    with_period (plane.period, [&] (auto period) {
      filter_strip<decltype (period)::value> (strip, gains);
    });
  } else {
    strip.load ();
    strip.blend ([&] (int) { return cf_average_blend (&plan, is_forgotten); });
    strip.write ([&] (int x, int y) { return strip.kept (x, y); });
  }
}

#define DENOISE_KERNELS(BITS, MIN_BLOCKS) \
  CF_KERNEL (cf_denoise_survey_##BITS, CfDenoisePlan, \
      (CF_SURVEY_WARPS * WARP, 2), survey<(BITS) / 8>) \
  CF_KERNEL (cf_denoise_adaptive_##BITS, CfDenoisePlan, \
      (CF_DENOISE_WARPS * WARP, MIN_BLOCKS), filter<(BITS) / 8, true>) \
  CF_KERNEL (cf_denoise_average_##BITS, CfDenoisePlan, \
      (CF_DENOISE_WARPS * WARP), filter<(BITS) / 8, false>)

/* With more blocks per multiprocessor, a thread would have too few
 * registers. */
DENOISE_KERNELS (8, 10)
DENOISE_KERNELS (16, 6)
