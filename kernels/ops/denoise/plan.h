/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each plane is cut into tiles, and samples beyond its edges count as 0. The
 * adaptive method surveys the noise (noise.h), and then filters every tile
 * (filter.h). The average blends all samples alike.
 *
 * The history of 8-bit samples has 16 bits, of which 8 are a fraction, and the
 * arithmetic counts in those units. Deeper samples have a float. */
#pragma once

#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/denoise/denoise.h"
#include "kernels/ops/denoise/noise.h"
#include "kernels/pixel/row.h"

#define CF_DENOISE_FRACTION_BITS 8
#define CF_TILE_SAMPLES (CF_TILE_SIDE * CF_TILE_SIDE)

/* A GPU thread has one row of a tile's cells, so a warp has this many tiles
 * side by side. The history has a multiple of that many in each row. */
#define CF_WARP_TILES (WARP / CF_ROW_CELLS)
#define CF_DENOISE_WARPS 2

/* A block of the survey measures this many tiles. Their loads are scattered, so
 * one multiprocessor would take long over all of them. */
#define CF_SURVEY_BLOCK_TILES 8
#define CF_SURVEY_WARPS 8

typedef float CfMeasures[CF_MAX_SLOTS][CF_N_MEASURES][CF_SURVEY_TILES];

/* The blocks that survey a plane gather their results in this. */
typedef struct {
  CfMeasures measures;
  uint32_t blocks_done, padding[3];
} CfSurvey;

/* The right and bottom ends are excluded. */
typedef struct {
  uint16_t left, top, right, bottom;
} CfTileRange;

typedef struct {
  CfPlane in, out;
  int row_bytes, rows;
  int spare; /* See cf_image_spare_byte(). */
  int period;
  int tile_columns, tile_rows;
  /* The tiles that lie wholly inside the plane may be surveyed. */
  int whole_columns, whole_rows;

  /* Each back end has its own order of the samples and cells in these. */
  uint8_t *history;
  uint32_t *gains;
  CfNoise *noise; /* There is one for each slot. */

  CfTileRange forgotten[CF_DENOISE_MAX_RECTS];
} CfDenoisePlane;

typedef struct {
  CfDenoisePlane plane[CF_MAX_PLANES];
  /* These two are for the GPU. Each plane has a survey. */
  CfBands bands;
  CfSurvey *surveys;
  /* The GPU takes every other frame from the bottom up, and so starts with the
   * part of the history that is still in its cache. */
  bool goes_up;
  int n_forgotten; /* So many ranges of each plane have no history. */
  int shift;
  float max_value; /* It is in the units of the history. */

  /* The average has this gain, and the adaptive method at least this. */
  float min_gain;
  float least_noise, noise_factor; /* See cf_noise_update(). */
  float max_smoothing; /* See cf_smooth_cell(). */
  bool has_ceiling; /* An earlier frame has been surveyed. */
} CfDenoisePlan;

CF_INLINE bool
cf_tile_is_forgotten (
    const CfDenoisePlan *plan, const CfDenoisePlane *plane, int column, int row)
{
  bool is_inside = false;

  for (int i = 0; i < plan->n_forgotten; i++) {
    CfTileRange range = plane->forgotten[i];

    is_inside |= column >= range.left && column < range.right &&
        row >= range.top && row < range.bottom;
  }
  return is_inside;
}

CF_INLINE CfBlend
cf_average_blend (const CfDenoisePlan *plan, bool is_forgotten)
{
  CfBlend blend = { is_forgotten ? 0 : 1 - plan->min_gain, 0, INFINITY, 0 };

  return blend;
}

/* Clamps the history of an 8-bit sample. @biased has CF_BIAS added, so it is
 * already rounded, and the float's low 16 bits hold the result. */
CF_INLINE float
cf_narrow_history (float biased)
{
  const float most = UINT8_MAX << CF_DENOISE_FRACTION_BITS;

  return cf_lesser (cf_greater (biased, CF_BIAS), CF_BIAS + most);
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfScratch memory;
  int n_frames; /* It holds so many frames, counted up to the most that matter.
                 */
} CfDenoiseHistory;

typedef struct {
  CfTask task;
  CfDenoisePlan plan;
  bool is_adaptive;
  bool surveys; /* The noise must be surveyed before this frame is filtered. */

  CfImage last; /* The histories belong to frames like this. */
  CfDenoiseHistory history[2];
  CfScratch device_surveys;
  bool went_up;
} CfDenoiseTask;
#endif
