/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/device/packed.cuh"
#include "kernels/ops/draw/launch.h"

constexpr int WIDTH = CF_DRAW_PATCH_WIDTH, HEIGHT = CF_DRAW_PATCH_HEIGHT;

/* In one load. */
CF_DEVICE CfDrawBounds
load_bounds (const CfDrawBounds *bounds)
{
  ushort4 sides = __ldg (reinterpret_cast<const ushort4 *> (bounds));

  return { sides.x, sides.y, sides.z, sides.w };
}

CF_DEVICE bool
overlaps (CfDrawBounds bounds, int x, int y, int width, int height)
{
  return bounds.left < x + width && bounds.right > x &&
      bounds.top < y + height && bounds.bottom > y;
}

/* The shape that @warp was started for. Each round narrows the choice 32-fold.
 */
CF_DEVICE int
find_own_shape (const CfDrawLaunch &args, int warp, int lane)
{
  int shape = 0;

  for (int shift = (31 - __clz (args.plan.n_shapes)) / 5 * 5; shift >= 0;
       shift -= 5) {
    int guess = shape + (lane << shift);
    bool has_started =
        guess < args.plan.n_shapes && __ldg (&args.first_warps[guess]) <= warp;

    shape += (__popc (__ballot_sync (WHOLE_WARP, has_started)) - 1) << shift;
  }
  return shape;
}

/* A bit for each of the 32 shapes from @first that may touch the patch. */
CF_DEVICE uint32_t
find_hits (const CfDrawLaunch &args, int first, int lane, int left, int top)
{
  int index = first + lane;

  return __ballot_sync (WHOLE_WARP,
      index < args.plan.n_shapes &&
          overlaps (
              load_bounds (&args.bounds[index]), left, top, WIDTH, HEIGHT) &&
          !cf_draw_misses (&args.plan.shapes[index].shape, left + WIDTH / 2,
              top + HEIGHT / 2, (WIDTH + HEIGHT) / 2));
}

CF_DEVICE void
draw_patch (const CfDrawLaunch &args)
{
  const CfDrawPlan &plan = args.plan;
  int lane = threadIdx.x, warp = blockIdx.x * CF_DRAW_BLOCK_WARPS + threadIdx.y;

  if (warp >= args.n_warps)
    return;

  int own = args.first_warps ? find_own_shape (args, warp, lane) : -1;
  CfRect patches = cf_draw_patches (
      own < 0 ? cf_draw_whole_frame (&plan) : load_bounds (&args.bounds[own]));
  unsigned place = warp - (own < 0 ? 0 : args.first_warps[own]);
  int left = (patches.x + place % patches.width) * WIDTH,
      top = (patches.y + place / patches.width) * HEIGHT;
  CfSquare square = { left + lane % 8 * 2, top + lane / 8 * 2 };
  bool has_begun = false, touched = false;

#pragma unroll 1
  for (int first = 0; first < plan.n_shapes; first += WARP) {
    uint32_t hits = find_hits (args, first, lane, left, top);

    if (!hits)
      continue;
    if (!has_begun) {
      if (own >= 0 && first + __ffs (hits) - 1 != own)
        return;
      if (square.x < plan.writer.image.width &&
          square.y < plan.writer.image.height)
        cf_draw_load (&plan.writer.image, &square);
      has_begun = true;
    }
    for (; hits; hits &= hits - 1) {
      const CfPlacedShape placed = plan.shapes[first + __ffs (hits) - 1];

      if (overlaps (placed.bounds, square.x, square.y, 1, 1))
        touched |= cf_draw_blend (&plan, &placed.shape, &square);
    }
  }
  if (touched)
    cf_draw_store (&plan.writer.image, &square);
}

CF_KERNEL (cf_draw, CfDrawLaunch, (CF_DRAW_BLOCK_WARPS * WARP, 6), draw_patch)
