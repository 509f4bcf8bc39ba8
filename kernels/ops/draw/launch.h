/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A block copies one tile of the frame, unless it works in place. Its warps
 * find the shapes that reach the tile, which are mostly none. They then draw
 * the tile's patches, with a lane for each square of 2x2 pixels. */
#pragma once

#include "kernels/ops/draw/plan.h"

#define CF_DRAW_PATCH_WIDTH 16
#define CF_DRAW_PATCH_HEIGHT 8
/* A tile has this many patches along each side, and its block has this many
 * warps. */
#define CF_DRAW_TILE_PATCHES 4
#define CF_DRAW_TILE_WIDTH (CF_DRAW_TILE_PATCHES * CF_DRAW_PATCH_WIDTH)
#define CF_DRAW_TILE_HEIGHT (CF_DRAW_TILE_PATCHES * CF_DRAW_PATCH_HEIGHT)
/* Shapes are handled in groups, with a lane and a bit for each shape. */
#define CF_DRAW_GROUP 32

typedef struct {
  CfDrawPlan plan;
  int n_groups;
  /* For each column of tiles, and then for each row, this has a word for each
   * group. Its bits are the shapes that reach that column or row. */
  const uint32_t *reaches;
} CfDrawLaunch;
