/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends find the noise level with this arithmetic. They survey a fixed
 * number of tiles before they filter a frame, and take a low quantile of each
 * measure, so that most of the picture may move. */
#pragma once

#include "kernels/ops/denoise/filter.h"

#define CF_SURVEY_TILES 128
/* This step is near the golden section of that number, so that the surveyed
 * tiles are spread evenly. */
#define CF_SURVEY_STEP 79
/* If fewer tiles than this hold a picture, it is taken to be clean. */
#define CF_SURVEY_MIN_TILES 24

/* A quantile is found to this many bits of a float, which is within 3%. */
#define CF_QUANTILE_BITS 14
/* On pure noise, the quantile falls short of the variance by these factors. */
#define CF_DETAIL_BIAS 1.13f
#define CF_CELLS_BIAS 1.25f
#define CF_GRAIN_BIAS 1.25f

/* Noise that neighbouring samples share is weaker in the grain, and stronger in
 * the means of cells, than in the detail. A change beyond these ratios is
 * motion. */
#define CF_MAX_DETAIL_PER_GRAIN 12.0f
#define CF_MAX_CELLS_PER_DETAIL 6.0f
/* Noise is even if its median is within this factor of its low quantile. */
#define CF_MAX_UNEVENNESS 1.25f

/* Most of the picture has changed, as at a cut or in a pan, if the means of the
 * cells or the detail exceed these ratios. The history is then dropped. */
#define CF_CUT_CELLS_PER_DETAIL 12.0f
#define CF_CUT_DETAIL_PER_CEILING 1.6f

/* The ceiling may rise and fall by these factors in a frame. */
#define CF_CEILING_RISE 2.0f
#define CF_CEILING_FALL 0.85f

/* Each measure equals the variance on a still picture with white noise. */
typedef enum {
  CF_MEASURE_DETAIL, /* This is the change within the cells. */
  CF_MEASURE_CELLS, /* This is the change of their means. */
  /* This is the finest diagonal detail of the frame itself. Motion does not
   * raise it. */
  CF_MEASURE_GRAIN,
  CF_MEASURE_MEDIAN, /* This is the detail again, for its median. */
  CF_N_MEASURES,
} CfMeasure;

/* A flat tile that does not change, as in a border, says nothing about noise.
 * Its measures are replaced by this, which is above all others. */
#define CF_BLANK INFINITY

/* Returns the column or the row of surveyed tile @index, among @count. */
CF_INLINE int
cf_survey_column (int index, int count)
{
  return (2 * (index * CF_SURVEY_STEP % CF_SURVEY_TILES) + 1) * count /
      (2 * CF_SURVEY_TILES);
}

CF_INLINE int
cf_survey_row (int index, int count)
{
  return (2 * index + 1) * count / (2 * CF_SURVEY_TILES);
}

/* Returns a cell's grain. @values has the four rows of the tile that hold the
 * cell. */
CF_INLINE float
cf_cell_grain (const float *values, int period, int cell)
{
  float squares = 0;

  for (int i = 0; i < CF_CELL_SAMPLES / 4; i++) {
    const float *above = values + i / 2 * 2 * CF_TILE_SIDE +
        cf_cell_column (period, cell, i % 2 * 2);
    const float *below = above + CF_TILE_SIDE;
    float diagonal = (above[0] - above[period]) - (below[0] - below[period]);

    squares = fmaf (diagonal, diagonal, squares);
  }
  return squares * (1.0f / CF_CELL_SAMPLES);
}

/* The history's own error is part of each difference, so this takes it out. */
CF_INLINE float
cf_cell_detail (CfMoments cell, uint32_t gains)
{
  return cf_variance (cell, CF_CELL_SAMPLES) / (1 + cf_unpack_gain (gains, 0));
}

/* Finds the measures of a tile's slot. @detail and @grain are totals over its
 * cells, and @gains are those of the first. */
CF_INLINE void
cf_tile_measures (float detail, float grain, CfMoments tile, uint32_t gains,
    int period, float measures[CF_N_MEASURES])
{
  const float per_cell = (float) period / CF_TILE_CELLS;
  float blank = detail == 0 && grain == 0 ? CF_BLANK : 0;

  measures[CF_MEASURE_DETAIL] = blank + detail * per_cell;
  measures[CF_MEASURE_MEDIAN] = measures[CF_MEASURE_DETAIL];
  measures[CF_MEASURE_GRAIN] = blank + grain * per_cell;
  measures[CF_MEASURE_CELLS] = blank +
      cf_cells_variance (tile, period) / (1 + cf_unpack_gain (gains, 1));
}

/* Returns how many of @count tiles may lie below the quantile of @measure. */
CF_INLINE int
cf_quantile_rank (CfMeasure measure, int count)
{
  return measure == CF_MEASURE_MEDIAN ? count / 2
      : measure == CF_MEASURE_CELLS   ? count / 3
                                      : count / 6;
}

/* Returns @quantile with bit @index of its float set, counted from the top.
 * Floats that are not negative have the order of their bits, so a quantile can
 * be found bit by bit. */
CF_INLINE float
cf_quantile_candidate (float quantile, int index)
{
  int32_t bits = cf_float_bits (quantile) | 1 << (31 - index);

  memcpy (&quantile, &bits, sizeof bits);
  return quantile;
}

/* Returns the noise for this frame, from the @quantiles of its measures. A
 * variance below @least counts as none, and the variance is multiplied by
 * @factor.
 *
 * A ceiling follows the variance slowly, so that a sudden change of the whole
 * picture is not taken for noise. @ceiling is that of the last frame, or 0 if
 * there is none. */
CF_INLINE CfNoise
cf_noise_update (float ceiling, const float quantiles[CF_N_MEASURES],
    float least, float factor)
{
  float grain = quantiles[CF_MEASURE_GRAIN] * CF_GRAIN_BIAS;
  float cells = quantiles[CF_MEASURE_CELLS] * CF_CELLS_BIAS;
  float detail = quantiles[CF_MEASURE_DETAIL] * CF_DETAIL_BIAS;
  CfNoise noise = { 0, 0, 0, 0 };

  /* Noise is spread evenly over the picture, and texture that moves is not. */
  bool is_even = quantiles[CF_MEASURE_MEDIAN] < detail * CF_MAX_UNEVENNESS;
  detail = cf_lesser (detail, grain * (is_even ? CF_MAX_DETAIL_PER_GRAIN : 1));
  if (ceiling == 0)
    ceiling = detail;
  noise.ceiling = cf_greater (cf_lesser (detail, ceiling * CF_CEILING_RISE),
      cf_greater (ceiling * CF_CEILING_FALL, least));
  if (detail <= least || detail > ceiling * CF_CUT_DETAIL_PER_CEILING ||
      cells > detail * CF_CUT_CELLS_PER_DETAIL)
    return noise;

  /* The less grain the noise has, the more of it neighbours may share. */
  float sharing = detail / grain;
  float most = cf_lesser (sharing * sharing, CF_MAX_CELLS_PER_DETAIL);

  cells = cf_greater (cf_lesser (cells, detail * most), detail);
  noise.per_detail = 1 / (detail * factor);
  noise.per_cells = 1 / (cells * factor);
  noise.limit = CF_MAX_DEVIATIONS * sqrtf (detail * factor);
  return noise;
}
