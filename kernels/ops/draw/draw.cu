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

/* Lane i gets a bit for each of the 32 shapes from @first + 32 i whose bounds
 * reach the patch. */
CF_DEVICE uint32_t
find_hits (const CfDrawLaunch &args, int first, int lane, int left, int top)
{
  int n_shapes = args.plan.n_shapes,
      n_words = min ((n_shapes - first - 1) / WARP + 1, WARP);
  uint32_t own = 0;

#pragma unroll 4
  for (int word = 0; word < n_words; word++) {
    int index = first + word * WARP + lane;
    CfDrawBounds bounds = load_bounds (&args.bounds[min (index, n_shapes - 1)]);
    uint32_t hits = __ballot_sync (WHOLE_WARP,
        index < n_shapes && overlaps (bounds, left, top, WIDTH, HEIGHT));

    own = lane == word ? hits : own;
  }
  return own;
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
  bool is_owner = own < 0, loaded = false, touched = false;

#pragma unroll 1
  for (int first = 0; first < plan.n_shapes; first += WARP * WARP) {
    uint32_t hits = find_hits (args, first, lane, left, top);

    for (uint32_t words; (words = __ballot_sync (WHOLE_WARP, hits));) {
      int word = __ffs (words) - 1;
      int index = first + word * WARP +
          __ffs (__shfl_sync (WHOLE_WARP, hits, word)) - 1;

      if (!is_owner && index != own)
        return;
      is_owner = true;
      hits &= lane == word ? hits - 1 : ~0U;

      const CfPlacedShape placed = plan.shapes[index];
      if (!overlaps (placed.bounds, square.x, square.y, 1, 1) ||
          (placed.shape.kind != CF_DRAW_BOX &&
              cf_draw_misses (&placed.shape, square.x + 1, square.y + 1, 1)))
        continue;
      if (!loaded)
        cf_draw_load (&plan.writer.image, &square);
      loaded = true;
      touched |= cf_draw_blend (&plan, &placed.shape, &square);
    }
  }
  if (touched)
    cf_draw_store (&plan.writer.image, &square);
}

CF_EARLY_KERNEL (
    cf_draw, CfDrawLaunch, (CF_DRAW_BLOCK_WARPS * WARP, 6), draw_patch)
