/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the arithmetic of the adaptive method, which both back ends share.
 *
 * The difference between a frame and the history is split into three scales:
 * the mean of a tile, the means of its cells about that, and the detail within
 * each cell. Each scale has a scalar Kalman filter, whose process noise is the
 * energy that the camera's noise cannot explain. So a change of exposure, which
 * has no detail, is followed at once, and the detail is still averaged.
 *
 * The output is the new history, but with less contrast in the cells whose
 * detail is no more than the noise that is left, as in an adaptive Wiener
 * filter. That quietens flat parts that have only a short history.
 *
 * Variances are in units of the noise's variance. A filter's variance then
 * equals its last gain, so the gain is all that it has to remember. */
#pragma once

#include "kernels/pixel/levels.h"

/* A tile is a square of samples, whatever their components. Those that are
 * interleaved in it take turns with a period of 1, 2 or 4 samples, and each of
 * those places is a slot. A cell is a square of samples of one slot. */
#define CF_TILE_SIDE 16
#define CF_CELL_SIDE 4
#define CF_CELL_SAMPLES (CF_CELL_SIDE * CF_CELL_SIDE)
#define CF_ROW_CELLS 4 /* A tile has this many cells on each side. */
#define CF_TILE_CELLS (CF_ROW_CELLS * CF_ROW_CELLS)

/* Energy counts as a change above these multiples of what noise gives on
 * average. Noise alone seldom exceeds them. */
#define CF_DETAIL_TOLERANCE 2.6f
#define CF_CELLS_TOLERANCE 2.4f
#define CF_MEAN_TOLERANCE 5.0f
/* The detail of a whole tile has less scatter, and so shows faint texture that
 * moves. A cell counts with at most CF_MAX_CELL_ENERGY, so that one object does
 * not bring back the noise all around it. */
#define CF_TILE_DETAIL_TOLERANCE 1.6f
#define CF_MAX_CELL_ENERGY 5.0f
/* Where the means of the cells have changed, the detail probably has too. This
 * share of their energy counts as the detail's, up to the given maximum. */
#define CF_SUSPICION 0.4f
#define CF_MAX_SUSPICION 1.4f
/* So does this share of a cell's own change, which leaves no trace of an edge
 * that has passed. */
#define CF_OWN_SUSPICION 0.5f
/* The coarser scales hold little of the noise, so they may follow faster. These
 * are their least gains. */
#define CF_CELLS_MIN_GAIN 0.06f
#define CF_MEAN_MIN_GAIN 0.2f
/* The history is at most so many standard deviations from the input. This
 * keeps an object of a single pixel, which has little energy for a cell. */
#define CF_MAX_DEVIATIONS 4.5f

/* A filter without a history has this variance, which gives a gain of 1. */
#define CF_UNKNOWN_VARIANCE 0x1p30f
/* This variance is too small to matter, but spares the GPU the slow case of its
 * division, which it takes for 0. */
#define CF_TINY_VARIANCE 0x1p-20f
#define CF_GAIN_ONE 0x8000

/* This describes the noise of one slot. It is all zeros if there is none. */
typedef struct {
  /* These are the reciprocals of its variance at two scales. They differ if
   * neighbouring samples share their noise, as they do after demosaicing. */
  float per_detail, per_cells;
  float limit; /* The history is at most this far from the input. */
  float ceiling; /* See cf_noise_update(). */
} CfNoise;

/* These are the totals of some values, and of their squares. */
typedef struct {
  float sum, squares;
} CfMoments;

/* A sample's new history is its input minus (keep * difference + offset), and
 * that correction is clamped to the limit. */
typedef struct {
  float keep, offset, limit;
  float noise_left; /* This is the variance of the noise in that history. */
} CfBlend;

/* A sample's output is its history plus (offset - share * deviation), where the
 * deviation is from the history of its cell's first sample. */
typedef struct {
  float share, offset;
} CfSmoothing;

/* These compile to one instruction, which fminf() and fmaxf() do not. */
CF_INLINE float
cf_lesser (float a, float b)
{
#ifdef __CUDA_ARCH__
  return fminf (a, b);
#else
  return a < b ? a : b;
#endif
}

CF_INLINE float
cf_greater (float a, float b)
{
#ifdef __CUDA_ARCH__
  return fmaxf (a, b);
#else
  return a > b ? a : b;
#endif
}

/* Returns the tile's column that is column @i of @cell. */
CF_INLINE int
cf_cell_column (int period, int cell, int i)
{
  return (cell / period * CF_CELL_SIDE + i) * period + cell % period;
}

/* Returns the cell of its row that the tile's @column belongs to. */
CF_INLINE int
cf_column_cell (int period, int column)
{
  return column / (CF_CELL_SIDE * period) * period + column % period;
}

/* Both back ends add in this order, so that they round alike. */
CF_INLINE float
cf_add_four (float a, float b, float c, float d)
{
  return (a + b) + (c + d);
}

CF_INLINE CfMoments
cf_column_moments (float a, float b, float c, float d)
{
  CfMoments moments = { cf_add_four (a, b, c, d),
    fmaf (d, d, fmaf (c, c, fmaf (b, b, a * a))) };

  return moments;
}

/* Returns the variance of the @count values that have these @moments. */
CF_INLINE float
cf_variance (CfMoments moments, int count)
{
  float about_mean =
      fmaf (moments.sum * (-1.0f / count), moments.sum, moments.squares);

  return cf_greater (about_mean, 0) * (1.0f / (count - 1));
}

/* Returns the variance of the white noise that would spread the sums of a
 * slot's cells so far. @tile has the moments of those sums. */
CF_INLINE float
cf_cells_variance (CfMoments tile, int period)
{
  int n_cells = CF_TILE_CELLS / period;

  return cf_variance (tile, n_cells) * (1.0f / CF_CELL_SAMPLES);
}

/* A cell keeps two gains in a word: the detail's in the low half, and its
 * mean's in the high half. A word of 0 stands for a cell without a history. */
CF_INLINE float
cf_unpack_gain (uint32_t gains, int half)
{
  return (int) (gains >> 16 * half & 0xffff) * (1.0f / CF_GAIN_ONE);
}

CF_INLINE float
cf_kalman_gain (float variance, float energy, float tolerance, float min_gain)
{
  variance += cf_greater (fmaf (-tolerance, 1 + variance, energy), 0);
  return cf_greater (variance / (variance + 1), min_gain);
}

/* Returns what a cell adds to the energy of its tile's detail. */
CF_INLINE float
cf_cell_share (CfMoments cell, int period, float per_detail)
{
  return cf_lesser (cf_variance (cell, CF_CELL_SAMPLES) * per_detail,
             CF_MAX_CELL_ENERGY) *
      ((float) period / CF_TILE_CELLS);
}

/* Updates a cell's @gains, and returns the blend of its samples. @cell has the
 * moments of its differences, and @tile those of the sums of its slot's
 * cells. @tile_energy is the total of their shares. */
CF_INLINE CfBlend
cf_filter_cell (CfMoments cell, CfMoments tile, float tile_energy, int period,
    CfNoise noise, float min_gain, uint32_t *gains)
{
  const float per_sample = (float) period / (CF_TILE_SIDE * CF_TILE_SIDE);
  float unknown = *gains == 0 || noise.limit == 0 ? CF_UNKNOWN_VARIANCE : 0;
  float tile_mean = tile.sum * per_sample;
  float cell_mean = cell.sum * (1.0f / CF_CELL_SAMPLES);
  float cells_energy = cf_cells_variance (tile, period) * noise.per_cells;

  float mean_gain = cf_kalman_gain (unknown + CF_TINY_VARIANCE,
      tile.sum * tile_mean * noise.per_cells, CF_MEAN_TOLERANCE,
      cf_greater (min_gain, CF_MEAN_MIN_GAIN));
  float cells_gain =
      cf_kalman_gain (unknown + cf_unpack_gain (*gains, 1), cells_energy,
          CF_CELLS_TOLERANCE, cf_greater (min_gain, CF_CELLS_MIN_GAIN));
  float own = cell_mean - tile_mean;
  float suspicion = cells_gain *
      fmaf (own * own, noise.per_detail * CF_OWN_SUSPICION,
          cf_lesser (cells_energy * CF_SUSPICION, CF_MAX_SUSPICION));
  float energy = cf_greater (
      fmaf (cf_variance (cell, CF_CELL_SAMPLES), noise.per_detail, suspicion),
      tile_energy * (CF_DETAIL_TOLERANCE / CF_TILE_DETAIL_TOLERANCE));
  float detail_gain = cf_kalman_gain (unknown + cf_unpack_gain (*gains, 0),
      energy, CF_DETAIL_TOLERANCE, min_gain);

  float deviation = noise.limit * (1 / CF_MAX_DEVIATIONS);
  CfBlend blend = { 1 - detail_gain,
    fmaf (detail_gain - cells_gain, cell_mean,
        (cells_gain - mean_gain) * tile_mean),
    noise.limit, unknown > 0 ? 0 : detail_gain * (deviation * deviation) };

  *gains = (uint32_t) (int) (detail_gain * CF_GAIN_ONE) |
      (uint32_t) (int) (cells_gain * CF_GAIN_ONE) << 16;
  return blend;
}

/* Returns the new history of a sample whose input is @value. */
CF_INLINE float
cf_blend_apply (CfBlend blend, float value, float difference)
{
  float correction = fmaf (blend.keep, difference, blend.offset);

  return value - cf_lesser (cf_greater (correction, -blend.limit), blend.limit);
}

/* @cell has the moments of the deviations, and at most @max_share of its
 * contrast is taken away. */
CF_INLINE CfSmoothing
cf_smooth_cell (CfMoments cell, float noise_left, float max_share)
{
  float variance = cf_greater (cf_variance (cell, CF_CELL_SAMPLES), noise_left);
  float share =
      max_share * noise_left / cf_greater (variance, CF_TINY_VARIANCE);
  CfSmoothing smoothing = { share,
    share * cell.sum * (1.0f / CF_CELL_SAMPLES) };

  return smoothing;
}

CF_INLINE float
cf_smoothing_apply (CfSmoothing smoothing, float history, float deviation)
{
  return history + fmaf (-smoothing.share, deviation, smoothing.offset);
}
