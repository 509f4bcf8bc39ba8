/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A warp draws one patch of the frame, with a lane for each square. Shapes
 * touch few patches, so warps are started for those within each shape's bounds.
 * Of several warps on one patch, that of the first shape to reach it draws all.
 * So a shape within an earlier one needs none.
 */
#pragma once

#include "kernels/ops/draw/plan.h"

#define CF_DRAW_PATCH_WIDTH 16
#define CF_DRAW_PATCH_HEIGHT 8
#define CF_DRAW_BLOCK_WARPS 4

typedef struct {
  CfDrawPlan plan;
  /* The shapes' bounds again, close together for warps to search. */
  const CfDrawBounds *bounds;
  /* Where each shape's warps start. NULL if shapes cover so much that there is
   * simply one for each patch of the frame. */
  const int *first_warps;
  int n_warps;
} CfDrawLaunch;

/* The patches that @bounds reach. */
CF_INLINE CfRect
cf_draw_patches (CfDrawBounds bounds)
{
  CfRect patches = { bounds.left / CF_DRAW_PATCH_WIDTH,
    bounds.top / CF_DRAW_PATCH_HEIGHT };

  patches.width = (bounds.right - 1U) / CF_DRAW_PATCH_WIDTH + 1 - patches.x;
  patches.height = (bounds.bottom - 1U) / CF_DRAW_PATCH_HEIGHT + 1 - patches.y;
  return patches;
}

CF_INLINE CfDrawBounds
cf_draw_whole_frame (const CfDrawPlan *plan)
{
  CfDrawBounds all = { 0, 0, (uint16_t) plan->writer.image.width,
    (uint16_t) plan->writer.image.height };

  return all;
}
