/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* CLAHE has three passes. The first counts each tile's histogram. The second
 * turns that into the tile's curve, and clears it for the next frame. The third
 * blends the curves of the four tiles around each pixel. */
#pragma once

#include "kernels/ops/clahe/clahe.h"
#include "kernels/pixel/levels.h"
#include "kernels/pixel/reader.h"
#include "kernels/pixel/row.h"

typedef struct {
  int size; /* A tile has this many pixels along the axis. */
  float reciprocal;
} CfClaheAxis;

typedef struct {
  CfGrayReader reader;
  CfImage in, out;
  int tiles, n_bins;
  /* The tiles may reach beyond the frame, where the picture is reflected. */
  CfClaheAxis across, down;
  uint32_t limit; /* A bin is clipped to this count. */
  float per_pixel; /* Each pixel adds this much to a curve. */
  /* The ratios convert between sample values above black and levels. */
  float black, to_level, from_level;
  int spare_byte;
  /* Both have n_bins entries for each tile, and the tiles are in raster order.
   */
  uint32_t *counts;
  uint16_t *curves;
} CfClahePlan;

CF_INLINE int
cf_clahe_level (const CfClahePlan *plan, int value)
{
  return cf_round_sample (
             (value - plan->black) * plan->to_level, plan->n_bins - 1) &
      UINT16_MAX;
}

/* The counts above the limit are shared out evenly. The remainder goes to every
 * bin whose number is a multiple of @step, until it is used up. */
typedef struct {
  uint32_t each, remainder, step;
} CfClaheExcess;

CF_INLINE CfClaheExcess
cf_clahe_share_out (const CfClahePlan *plan, uint32_t total_kept)
{
  uint32_t excess = plan->across.size * plan->down.size - total_kept;
  uint32_t remainder = excess % plan->n_bins;
  CfClaheExcess shares = { excess / plan->n_bins, remainder,
    remainder ? plan->n_bins / remainder : 1 };

  return shares;
}

/* Returns a curve's level at @bin. @kept is the sum of the clipped counts up to
 * and including that bin. */
CF_INLINE uint16_t
cf_clahe_curve (
    const CfClahePlan *plan, CfClaheExcess excess, uint32_t bin, uint32_t kept)
{
  uint32_t extra = bin / excess.step + 1;
  int sum = kept + excess.each * (bin + 1) +
      (extra < excess.remainder ? extra : excess.remainder);

  return cf_round_sample (sum * plan->per_pixel, plan->n_bins - 1);
}

/* A cell lies between the centres of the tiles cell - 1 and cell. */
typedef struct {
  int cell;
  float weight; /* This is the weight of the later tile. */
} CfClahePlace;

CF_INLINE CfClahePlace
cf_clahe_place (CfClaheAxis axis, int index)
{
  float position = index * axis.reciprocal - 0.5F, before = floorf (position);
  CfClahePlace place = { (int) before + 1, position - before };

  return place;
}

/* Returns the offset of the curve at a cell's @corner, in raster order. */
CF_INLINE int
cf_clahe_corner (const CfClahePlan *plan, int cell_x, int cell_y, int corner)
{
  int x = cf_border_index (
      cell_x - 1 + corner % 2, plan->tiles, CF_BORDER_REPLICATE);
  int y = cf_border_index (
      cell_y - 1 + corner / 2, plan->tiles, CF_BORDER_REPLICATE);

  return (y * plan->tiles + x) * plan->n_bins;
}

/* Returns the sample value between the @levels at a cell's corners. */
CF_INLINE int
cf_clahe_blend (
    const CfClahePlan *plan, const float levels[4], float right, float lower)
{
  float top = levels[0] * (1 - right) + levels[1] * right;
  float bottom = levels[2] * (1 - right) + levels[3] * right;
  float level = top * (1 - lower) + bottom * lower;

  return cf_float_bits (fmaf (level, plan->from_level, CF_BIAS + plan->black)) &
      UINT16_MAX;
}

CF_INLINE int
cf_clahe_add (int value, int change, int max_value)
{
  value = value + change > 0 ? value + change : 0;
  return value < max_value ? value : max_value;
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfClahePlan plan;
  CfScratch counts, curves;
  /* A failed run may have left counts behind. */
  bool has_counts;
} CfClaheTask;
#endif
