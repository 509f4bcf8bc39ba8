/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes a tile's mask from the verdicts around it. They are handled as rows of
 * bits, in a window whose rim is spoilt a little further by each stage. */
#pragma once

#include "kernels/ops/motion/plan.h"

#define CF_MOTION_MAX_CLOSING 4
#define CF_MOTION_SPREAD 2
#define CF_MOTION_RIM (2 + CF_MOTION_SPREAD + 2 * CF_MOTION_MAX_CLOSING)
#define CF_MOTION_WINDOW (CF_MOTION_TILE + 2 * CF_MOTION_RIM)

/* Sets of cells. The first few come from verdicts, and each later one from
 * those before it. */
typedef enum {
  CF_LAYER_SURE, /* differs strongly, and not by light */
  CF_LAYER_LIKELY, /* differs, and is no shadow */
  CF_LAYER_LASTING, /* may go on with what moved in the last frame */
  CF_LAYER_MOVED,
  CF_N_GIVEN_LAYERS,

  CF_LAYER_SEEDS = CF_N_GIVEN_LAYERS, /* without specks of noise */
  CF_LAYER_GROWN,
  CF_LAYER_SOLID, /* without lines, such as swaying wires */
  CF_LAYER_DILATED,
  CF_LAYER_MASK,
  CF_N_LAYERS,
} CfMotionLayer;

typedef struct {
  uint64_t rows[CF_N_LAYERS][CF_MOTION_WINDOW];
} CfMotionWindow;

/* The set of given layers that hold the cell at (@x, @y). */
CF_INLINE uint32_t
cf_motion_layers_at (const CfMotionPlan *plan, int sway, int x, int y)
{
  if (!cf_motion_in_grid (plan, x, y))
    return 0;

  CfMotionVerdict verdict = plan->verdicts[y * plan->columns + x];
  if (verdict.weak_below <= sway)
    return verdict.moved << CF_LAYER_MOVED;

  bool strong = sway < verdict.strong_below;
  bool is_shadow = verdict.is_light && verdict.is_darker;
  /* The inside of a plain thing looks like light, but has no slope. */
  bool lasts = (verdict.moved && !verdict.is_light) ||
      (strong && (verdict.is_even || (verdict.moved && !is_shadow)));

  return (strong && !verdict.is_light) << CF_LAYER_SURE |
      !is_shadow << CF_LAYER_LIKELY | lasts << CF_LAYER_LASTING |
      verdict.moved << CF_LAYER_MOVED;
}

CF_INLINE uint64_t
cf_motion_row (const uint64_t *rows, int y)
{
  return rows[cf_motion_clamp (y, 0, CF_MOTION_WINDOW - 1)];
}

/* Row @y of @rows dilated by a square, or with @flip all ones, eroded. */
CF_INLINE uint64_t
cf_motion_dilate (const uint64_t *rows, int y, int radius, uint64_t flip)
{
  uint64_t row = rows[y] ^ flip;

  for (int i = 1; i <= radius; i++)
    row |= (cf_motion_row (rows, y - i) ^ flip) |
        (cf_motion_row (rows, y + i) ^ flip);
  for (int i = 0; i < radius; i++)
    row |= row << 1 | row >> 1;
  return row ^ flip;
}

/* The cells of row @y that have @least neighbours, which is 2 or 3. */
CF_INLINE uint64_t
cf_motion_keep_crowded (const uint64_t *rows, int y, int least)
{
  uint64_t one = 0, two = 0, three = 0;

  for (int i = 0; i < 9; i++) {
    uint64_t neighbours =
        i == 4 ? 0 : cf_motion_row (rows, y + i / 3 - 1) << 1 >> i % 3;

    three |= two & neighbours;
    two |= one & neighbours;
    one |= neighbours;
  }
  return rows[y] & (least == 2 ? two : three);
}

/* Makes row @y of @layer, once all earlier layers are whole. */
CF_INLINE void
cf_motion_make_row (
    const CfMotionPlan *plan, CfMotionWindow *window, int layer, int y)
{
  uint64_t (*rows)[CF_MOTION_WINDOW] = window->rows;

  if (layer == CF_LAYER_SEEDS)
    rows[layer][y] = cf_motion_keep_crowded (rows[CF_LAYER_SURE], y, 2);
  else if (layer == CF_LAYER_GROWN)
    rows[layer][y] =
        (rows[CF_LAYER_LIKELY][y] &
            cf_motion_dilate (rows[CF_LAYER_SEEDS], y, CF_MOTION_SPREAD, 0)) |
        (rows[CF_LAYER_LASTING][y] &
            cf_motion_dilate (rows[CF_LAYER_MOVED], y, CF_MOTION_SPREAD, 0));
  else if (layer == CF_LAYER_SOLID)
    rows[layer][y] = cf_motion_keep_crowded (rows[CF_LAYER_GROWN], y, 3);
  else
    rows[layer][y] = cf_motion_dilate (rows[layer - 1], y, plan->closing,
        layer == CF_LAYER_MASK ? UINT64_MAX : 0);
}

/* @x and @y count from the tile's corner. */
CF_INLINE bool
cf_motion_window_holds (const CfMotionWindow *window, int x, int y)
{
  return window->rows[CF_LAYER_MASK][CF_MOTION_RIM + y] >> (CF_MOTION_RIM + x) &
      1;
}

/* A local tally, summed over a tile and those around it: one deep, or two in a
 * fine grid, where things have more cells. */
CF_INLINE uint32_t
cf_motion_sum_around (const CfMotionPlan *plan, int column, int row, int tally)
{
  int depth = (plan->closing + 1) / 2;
  uint32_t sum = 0;

  for (int i = 0; i < 25; i++) {
    int dx = i % 5 - 2, dy = i / 5 - 2, x = column + dx, y = row + dy;

    if (cf_motion_abs (dx) <= depth && cf_motion_abs (dy) <= depth && x >= 0 &&
        x < plan->tile_columns && y >= 0 && y < plan->tile_rows)
      sum += plan->tiles[y * plan->tile_columns + x].count[tally];
  }
  return sum;
}

/* Most tiles need no window, as nothing near them could start a mask. */
CF_INLINE bool
cf_motion_may_move (const CfMotionScene *scene, const uint32_t *around)
{
  return !scene->restarts &&
      around[CF_TALLY_STRONG] + around[CF_TALLY_MOVED] > 0;
}
