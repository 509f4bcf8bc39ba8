/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A block copies one tile of the frame, and finds the shapes that reach it.
 * Most tiles have none. The block's warps then draw the tile's patches, with a
 * lane for each square of 2x2 pixels. */
#pragma once

#include "kernels/ops/draw/plan.h"

#define CF_DRAW_PATCH_WIDTH 16
#define CF_DRAW_PATCH_HEIGHT 8
/* A tile has this many patches along each side, and its block has this many
 * warps. */
#define CF_DRAW_TILE_PATCHES 4

typedef struct {
  CfDrawPlan plan;
  /* This is a compact copy of the shapes' bounds, for blocks to search. */
  const CfDrawBounds *bounds;
} CfDrawLaunch;
