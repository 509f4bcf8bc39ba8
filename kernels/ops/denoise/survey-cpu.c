/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/denoise/tile-cpu.h"

CF_INLINE void
measure_tile (CfMeasures all, const CfDenoisePlane *plane, int shift, int index,
    int size, int period)
{
  Place place =
      find_place (plane, size, cf_survey_column (index, plane->whole_columns),
          cf_survey_row (index, plane->whole_rows));
  float detail[CF_TILE_CELLS], grain[CF_TILE_CELLS];
  Tile tile;

  read_tile (&tile, &place, size, shift);
  find_moments (&tile, period);
  for (int i = 0; i < CF_TILE_CELLS; i++)
    detail[i] = cf_cell_detail (
        (CfMoments){ tile.sum[i], tile.squares[i] }, place.gains[i]);
  for (ptrdiff_t i = 0; i < CF_TILE_CELLS; i++)
    grain[i] = cf_cell_grain (
        (float *) tile.value + i / CF_ROW_CELLS * CF_CELL_SIDE * CF_TILE_SIDE,
        period, i % CF_ROW_CELLS);

  for (int slot = 0; slot < period; slot++) {
    float measures[CF_N_MEASURES];

    cf_tile_measures (slot_total (detail, period, slot),
        slot_total (grain, period, slot),
        (CfMoments){ tile.slot_sum[slot], tile.slot_squares[slot] },
        place.gains[slot], period, measures);
    for (int i = 0; i < CF_N_MEASURES; i++)
      all[slot][i][index] = measures[i];
  }
}

CF_INLINE int
count_below (const float *measures, float bound)
{
  int count = 0;

  for (int i = 0; i < CF_SURVEY_TILES; i++)
    count += measures[i] < bound;
  return count;
}

CF_INLINE float
find_quantile (const float *measures, CfMeasure measure)
{
  int count = count_below (measures, CF_BLANK);
  float quantile = 0;

  for (int i = 1; count >= CF_SURVEY_MIN_TILES && i < CF_QUANTILE_BITS; i++) {
    float candidate = cf_quantile_candidate (quantile, i);

    if (count_below (measures, candidate) <= cf_quantile_rank (measure, count))
      quantile = candidate;
  }
  return quantile;
}

static CF_VECTORIZED_FMA void
survey_noise (const CfDenoisePlan *plan, const CfDenoisePlane *plane, int size)
{
  CfMeasures measures;

  for (int i = 0; i < CF_SURVEY_TILES; i++)
    WITH_CONSTANTS (
        measure_tile, size, plane->period, measures, plane, plan->shift, i)

  for (int slot = 0; slot < plane->period; slot++) {
    CfNoise *noise = &plane->noise[slot];
    float quantiles[CF_N_MEASURES];

    for (int i = 0; i < CF_N_MEASURES; i++)
      quantiles[i] = find_quantile (measures[slot][i], i);
    *noise = cf_noise_update (plan->has_ceiling ? noise->ceiling : 0, quantiles,
        plan->least_noise, plan->noise_factor);
  }
}

void
cf_denoise_survey_cpu (
    const CfDenoisePlan *plan, const CfDenoisePlane *plane, int size)
{
  if (plane->whole_columns > 0 && plane->whole_rows > 0)
    survey_noise (plan, plane, size);
}
