/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/device/reduce.cuh"
#include "kernels/ops/draw/launch.h"
#include "kernels/pixel/writer.cuh"

constexpr int WIDTH = CF_DRAW_PATCH_WIDTH, HEIGHT = CF_DRAW_PATCH_HEIGHT;
constexpr int PATCHES = CF_DRAW_TILE_PATCHES, THREADS = PATCHES * WARP;

constexpr int GROUP = CF_DRAW_GROUP;
static_assert (GROUP == WARP);

/* Returns left and top as the halfwords of x, and right and bottom as those of
 * y. */
CF_DEVICE uint2
pack_bounds (const CfPlacedShape &placed)
{
  return reinterpret_cast<const uint2 &> (placed.bounds);
}

CF_DEVICE bool
overlaps (uint2 bounds, CfRect rect)
{
  uint32_t first = rect.x | rect.y << 16;
  uint32_t last = first + (rect.width - 1 | rect.height - 1 << 16);

  return (__vminu2 (bounds.x, last) == bounds.x) &
      (__vmaxu2 (bounds.y, first + EACH_HALFWORD) == bounds.y);
}

/* A slanted line or a ring leaves most of its @bounds empty, so its distance
 * from the patch is tested too. */
CF_DEVICE bool
may_touch (const CfPlacedShape &placed, uint2 bounds, CfRect patch)
{
  const CfDrawShape &shape = placed.shape;
  constexpr float HALF_DIAGONAL = 9;
  uint32_t sides = bounds.y - bounds.x;

  static_assert (
      WIDTH * WIDTH + HEIGHT * HEIGHT <= 4 * HALF_DIAGONAL * HALF_DIAGONAL);
  return overlaps (bounds, patch) &&
      (min (sides & 0xffff, sides >> 16) <= WIDTH ||
          (shape.kind != CF_DRAW_LINE && shape.kind != CF_DRAW_RING) ||
          !cf_draw_misses (&placed, patch.x + WIDTH / 2, patch.y + HEIGHT / 2,
              HALF_DIAGONAL));
}

/* Draws each shape of the group at @shapes whose bit is set in @hits. */
CF_DEVICE void
draw_patch (const CfDrawPlan &plan, const CfPlacedShape *shapes, uint32_t hits,
    CfRect patch)
{
  const CfImage &image = plan.image;
  int lane = threadIdx.x;
  CfSquare square = { patch.x + lane % 8 * 2, patch.y + lane / 8 * 2 };
  bool touched = false;

  if (square.x >= image.width || square.y >= image.height)
    return;
  cf_draw_load (&image, &square);
#pragma unroll 1
  for (; hits; hits &= hits - 1) {
    const CfPlacedShape placed = shapes[__ffs (hits) - 1];

    if (overlaps (pack_bounds (placed), { square.x, square.y, 1, 1 }))
      touched |= cf_draw_blend (&plan, &placed, &square);
  }
  if (touched)
    cf_draw_store (&image, &square);
}

/* A warp's patches lie on a diagonal of the tile, so that all warps share the
 * work of a horizontal or a vertical line. A square is always drawn by the same
 * thread. */
CF_DEVICE void
draw_group (const CfDrawLaunch &args, int group, uint32_t in_tile, CfRect tile)
{
  const CfPlacedShape *shapes = args.plan.shapes + group * GROUP;
  uint2 bounds =
      in_tile >> threadIdx.x & 1 ? pack_bounds (shapes[threadIdx.x]) : uint2{};

#pragma unroll 1
  for (int row = 0; row < PATCHES; row++) {
    CfRect patch = { tile.x + (int) ((threadIdx.y + row) % PATCHES) * WIDTH,
      tile.y + row * HEIGHT, WIDTH, HEIGHT };
    uint32_t hits = __ballot_sync (
        WHOLE_WARP, may_touch (shapes[threadIdx.x], bounds, patch));

    if (hits)
      draw_patch (args.plan, shapes, hits, patch);
  }
}

CF_DEVICE void
draw_tile (const CfDrawLaunch &args, CfRect tile)
{
#pragma unroll 1
  for (int first = 0; first < args.n_groups; first += WARP) {
    int group = first + threadIdx.x;
    auto reach = [&] (unsigned strip) {
      return __ldg (args.reaches + (strip * args.n_groups + group));
    };
    uint32_t in_tile = group < args.n_groups
        ? reach (blockIdx.x) & reach (gridDim.x + blockIdx.y)
        : 0;
    uint32_t groups = __ballot_sync (WHOLE_WARP, in_tile);

    /* The drawing must follow the copy. */
    if (groups && !args.plan.is_in_place)
      __syncthreads ();
#pragma unroll 1
    for (; groups; groups &= groups - 1) {
      int lane = __ffs (groups) - 1;

      draw_group (
          args, first + lane, __shfl_sync (WHOLE_WARP, in_tile, lane), tile);
    }
  }
}

/* This selects the kernel that handles every format. The other kernels are for
 * 8-bit samples, and draw no traces. */
constexpr int ANY_FAMILY = -1;

/* Replaces what is known of the format by constants. The compiler can then drop
 * the tests of the format, and the repeated arithmetic for samples that pixels
 * share. */
template <int FAMILY, int X_SHIFT = 0, int Y_SHIFT = 0>
CF_DEVICE void
draw_known_format (CfDrawLaunch args, CfRect tile)
{
  CfFormat &format = args.plan.image.format;

  format.big_endian = false;
#pragma unroll
  for (int c = 0; c < 4; c++) {
    CfComponent &component = format.component[c];
    bool is_chroma = c == 1 || c == 2;

    if (FAMILY != ANY_FAMILY || !is_chroma) {
      component.x_shift = is_chroma ? X_SHIFT : 0;
      component.y_shift = is_chroma ? Y_SHIFT : 0;
    }
  }
  if (FAMILY != ANY_FAMILY) {
    args.plan.counts.data = nullptr;
    format.family = (CfFamily) FAMILY;
    format.sample_size = 1;
    format.depth = 8;
    format.shift = 0;
    format.n_components = FAMILY == CF_FAMILY_GRAY    ? 1
        : FAMILY == CF_FAMILY_RGB && format.has_alpha ? 4
                                                      : 3;
    format.has_alpha = format.n_components == 4;
  }
  draw_tile (args, tile);
}

CF_DEVICE void
copy_plane (const CfGrayWriter &writer, int plane, CfRect tile)
{
  constexpr int AT_ONCE = 2;
  const CfComponent &place = writer.image.format.component[plane > 0];
  int across = (tile.width >> place.x_shift) * place.step / VECTOR_BYTES;
  int top = tile.y >> place.y_shift;
  int bottom = cf_subsampled (
      min (tile.y + tile.height, writer.image.height), place.y_shift);

#pragma unroll 1
  for (int first = threadIdx.y * WARP + threadIdx.x;
       first < across * (bottom - top); first += AT_ONCE * THREADS) {
    Words<4> source[AT_ONCE];
    int offset[AT_ONCE], y[AT_ONCE];

#pragma unroll
    for (int k = 0; k < AT_ONCE; k++) {
      /* For such small numbers, float division is exact and is cheaper than
       * integer division. */
      int i = first + k * THREADS, row = __fdividef (i + 0.5F, across);

      offset[k] = (((int) blockIdx.x - row) * across + i) * VECTOR_BYTES;
      y[k] = top + row;
      if (y[k] < bottom)
        source[k] = load_source<4> (writer, plane, y[k], offset[k]);
    }
#pragma unroll
    for (int k = 0; k < AT_ONCE; k++) {
      if (y[k] < bottom)
        store_copy (writer, plane, y[k], offset[k], source[k]);
    }
  }
}

template <int... FORMAT>
CF_DEVICE void
copy_and_draw (const CfDrawLaunch &args)
{
  CfRect tile = { (int) blockIdx.x * CF_DRAW_TILE_WIDTH,
    (int) blockIdx.y * CF_DRAW_TILE_HEIGHT, CF_DRAW_TILE_WIDTH,
    CF_DRAW_TILE_HEIGHT };
  int n_planes =
      args.plan.is_in_place ? 0 : args.plan.writer.image.format.n_planes;

#pragma unroll 1
  for (int plane = 0; plane < n_planes; plane++)
    copy_plane (args.plan.writer, plane, tile);
  draw_known_format<FORMAT...> (args, tile);
}

/* More samples in a square need more registers, and so leave room for fewer
 * blocks. */
#define DRAW_KERNEL(name, blocks, ...) \
  CF_KERNEL (name, CfDrawLaunch, (THREADS, blocks), copy_and_draw<__VA_ARGS__>)

DRAW_KERNEL (cf_draw_gray, 8, CF_FAMILY_GRAY)
DRAW_KERNEL (cf_draw_rgb, 5, CF_FAMILY_RGB)
DRAW_KERNEL (cf_draw_420, 8, CF_FAMILY_YUV, 1, 1)
DRAW_KERNEL (cf_draw_422, 7, CF_FAMILY_YUV, 1, 0)
DRAW_KERNEL (cf_draw, 5, ANY_FAMILY)
