/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes a tile's mask from the verdicts in and around it. The verdicts are
 * handled as rows of bits, in a window with a rim around the tile. Each stage
 * makes a little more of the rim invalid. */
#pragma once

#include "kernels/ops/motion/plan.h"

#define CF_MOTION_MAX_CLOSING 4
#define CF_MOTION_GROWTH 2
/* The rim is enough for all stages but the search for shadows, which may see
 * only part of a long one. Both back ends take cells beyond it to be empty. */
#define CF_MOTION_RIM 16
#define CF_MOTION_WINDOW (CF_MOTION_TILE + 2 * CF_MOTION_RIM)

/* A layer is a set of cells. The first few layers come from the verdicts, and
 * each later one is computed from those before it. */
enum {
  /* The cell differs strongly, and lighting does not explain it. */
  CF_LAYER_SURE,
  CF_LAYER_LIKELY, /* The cell differs, and is not a shadow. */
  CF_LAYER_LASTING, /* The cell may continue what moved in the last frame. */
  CF_LAYER_MOVED,
  CF_LAYER_SHADE, /* The cell may lie in a hard shadow. */
  CF_LAYER_DIFFERENT, /* The cell differs, for whatever reason. */
  CF_N_GIVEN_LAYERS,

  /* The cell is the top of CF_MOTION_THIN_SHADOW_HEIGHT likely cells. */
  CF_LAYER_COLUMN = CF_N_GIVEN_LAYERS,
  CF_LAYER_SHADOW,
  /* This is CF_LAYER_SURE without shadows and specks of noise. */
  CF_LAYER_SEEDS,
  CF_LAYER_GROWN,
  /* This is CF_LAYER_GROWN without thin lines, such as swaying wires. */
  CF_LAYER_SOLID,
  CF_LAYER_DILATED,
  CF_LAYER_MASK,
  CF_N_LAYERS,
};

typedef struct {
  uint64_t rows[CF_N_LAYERS][CF_MOTION_WINDOW];
} CfMotionWindow;

/* An object has an outline somewhere near each of its cells. A beam of light
 * has none. */
CF_INLINE bool
cf_motion_is_lighting (const uint32_t *around)
{
  return cf_motion_below (
      around[CF_TALLY_SHARP], around[CF_TALLY_STRONG], CF_MOTION_SHARP_SHARE);
}

/* Returns a bit for each of the given layers that holds the cell at (@x,
 * @y). */
CF_INLINE uint32_t
cf_motion_layers_at (
    const CfMotionPlan *plan, int jitter, bool is_lighting, int x, int y)
{
  if (!cf_motion_in_grid (plan, x, y))
    return 0;

  CfMotionVerdict verdict = plan->verdicts[y * plan->columns + x];
  uint32_t layers = verdict.moved << CF_LAYER_MOVED |
      (verdict.weak_below > 0) << CF_LAYER_DIFFERENT;
  if (verdict.weak_below <= jitter ||
      (is_lighting && verdict.is_soft && !verdict.moved))
    return layers;

  bool strong = jitter < verdict.strong_below;
  bool is_shadow = verdict.is_light && verdict.is_darker;
  /* The inside of a plain object looks like a change of light, but the change
   * has no slope. */
  bool lasts = (verdict.moved && !verdict.is_light) ||
      (strong && (verdict.is_even || (verdict.moved && !is_shadow)));

  /* Clutter may border an object, but neither starts nor continues one. */
  return (strong && !verdict.is_light && !verdict.is_clutter) << CF_LAYER_SURE |
      !is_shadow << CF_LAYER_LIKELY |
      (lasts && !verdict.is_clutter) << CF_LAYER_LASTING |
      verdict.is_shade << CF_LAYER_SHADE | layers;
}

CF_INLINE uint64_t
cf_motion_row (const uint64_t *rows, int y)
{
  return rows[cf_motion_clamp (y, 0, CF_MOTION_WINDOW - 1)];
}

/* Returns row @y of @rows dilated by a square, or eroded if @flip is all
 * ones. */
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

/* Returns the cells of row @y that have at least @least neighbours. @least is 2
 * or 3. */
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

/* Returns the runs of at least @length cells in @row, with one more cell at
 * each end for the penumbra. */
CF_INLINE uint64_t
cf_motion_keep_runs (uint64_t row, int length)
{
  for (int i = 1; i < length; i++)
    row &= row >> 1;
  for (int i = 1; i < length; i++)
    row |= row << 1;
  return row | row << 1 | row >> 1;
}

/* A hard shadow is as dark as many objects, so only its shape tells it apart.
 * Objects stand upright, and a shadow on the ground is a long, low strip. */
CF_INLINE uint64_t
cf_motion_find_shadow (const CfMotionWindow *window, int y)
{
  const int height = CF_MOTION_THIN_SHADOW_HEIGHT;
  const uint64_t *columns = window->rows[CF_LAYER_COLUMN];
  uint64_t shade = window->rows[CF_LAYER_SHADE][y], tall = 0, twice_as_tall = 0;

  for (int i = 0; i < 2 * height; i++) {
    uint64_t top = cf_motion_row (columns, y - i);

    tall |= i < height ? top : 0;
    twice_as_tall |= top & cf_motion_row (columns, y - i + height);
  }
  return (cf_motion_keep_runs (shade, CF_MOTION_THIN_SHADOW_LENGTH) & ~tall) |
      (cf_motion_keep_runs (shade, CF_MOTION_THICK_SHADOW_LENGTH) &
          ~twice_as_tall);
}

CF_INLINE uint64_t
cf_motion_find_columns (const uint64_t *rows, int y)
{
  uint64_t tops = rows[y];

  for (int i = 1; i < CF_MOTION_THIN_SHADOW_HEIGHT; i++)
    tops &= cf_motion_row (rows, y + i);
  return tops;
}

/* Returns the cells of row @y that have a cell of @rows within @reach on each
 * of their four sides. */
CF_INLINE uint64_t
cf_motion_find_enclosed (const uint64_t *rows, int y, int reach)
{
  uint64_t left = 0, right = 0, above = 0, below = 0;

  for (int i = 1; i <= reach; i++) {
    left |= rows[y] << i;
    right |= rows[y] >> i;
    above |= cf_motion_row (rows, y - i);
    below |= cf_motion_row (rows, y + i);
  }
  return left & right & above & below;
}

/* A cell that matches the background is filled only if it is in a hole. A plain
 * closing would also bridge the road between two cars, and the sky between
 * leaves. */
CF_INLINE uint64_t
cf_motion_fill_gaps (const CfMotionWindow *window, int y, int radius)
{
  return cf_motion_dilate (
             window->rows[CF_LAYER_DILATED], y, radius, UINT64_MAX) &
      (window->rows[CF_LAYER_DIFFERENT][y] |
          cf_motion_find_enclosed (
              window->rows[CF_LAYER_SOLID], y, 2 * radius));
}

/* Computes row @y of @layer. All earlier layers must be complete. */
CF_INLINE void
cf_motion_make_row (
    const CfMotionPlan *plan, CfMotionWindow *window, int layer, int y)
{
  uint64_t (*rows)[CF_MOTION_WINDOW] = window->rows;

  if (layer == CF_LAYER_COLUMN)
    rows[layer][y] = cf_motion_find_columns (rows[CF_LAYER_LIKELY], y);
  else if (layer == CF_LAYER_SHADOW)
    rows[layer][y] = cf_motion_find_shadow (window, y);
  else if (layer == CF_LAYER_SEEDS)
    rows[layer][y] = ~rows[CF_LAYER_SHADOW][y] &
        cf_motion_keep_crowded (rows[CF_LAYER_SURE], y, 2);
  else if (layer == CF_LAYER_GROWN)
    rows[layer][y] = ~rows[CF_LAYER_SHADOW][y] &
        ((rows[CF_LAYER_LIKELY][y] &
             cf_motion_dilate (rows[CF_LAYER_SEEDS], y, CF_MOTION_GROWTH, 0)) |
            (rows[CF_LAYER_LASTING][y] &
                cf_motion_dilate (
                    rows[CF_LAYER_MOVED], y, CF_MOTION_GROWTH, 0)));
  else if (layer == CF_LAYER_SOLID)
    rows[layer][y] = cf_motion_keep_crowded (rows[CF_LAYER_GROWN], y, 3);
  else if (layer == CF_LAYER_DILATED)
    rows[layer][y] =
        cf_motion_dilate (rows[CF_LAYER_SOLID], y, plan->closing, 0);
  else
    rows[layer][y] = cf_motion_fill_gaps (window, y, plan->closing);
}

/* @x and @y are relative to the tile's top left corner. */
CF_INLINE bool
cf_motion_window_holds (const CfMotionWindow *window, int x, int y)
{
  return window->rows[CF_LAYER_MASK][CF_MOTION_RIM + y] >> (CF_MOTION_RIM + x) &
      1;
}

/* Returns a local tally summed over a tile and those around it. The sum reaches
 * one tile out, or two in a fine grid, where objects have more cells. */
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
