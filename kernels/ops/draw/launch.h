/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A block copies one tile of the frame, and finds the shapes that reach it,
 * which most often are none. Its warps then draw the tile's patches, with a
 * lane for each square. */
#pragma once

#include "kernels/ops/draw/plan.h"

#define CF_DRAW_PATCH_WIDTH 16
#define CF_DRAW_PATCH_HEIGHT 8
/* A tile has so many patches along each side, and its block as many warps. */
#define CF_DRAW_TILE_PATCHES 4

typedef struct {
  CfDrawPlan plan;
  /* The shapes' bounds again, close together for blocks to search. */
  const CfDrawBounds *bounds;
} CfDrawLaunch;
