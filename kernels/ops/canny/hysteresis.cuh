/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Hysteresis takes three launches, however long an edge is.
 *
 * 1. Each tile spreads its edges as far as they go inside it. It also notes
 * which of the pending pixels on its rim are connected to each other.
 *
 * 2. Those sets are joined across the seams, to each other and to the edges.
 *
 * 3. Each tile spreads edges again, from the rim pixels that step 2 connected
 * to an edge. */
#pragma once

#include "kernels/device/packed.cuh"
#include "kernels/device/union-find.cuh"
#include "kernels/ops/canny/launch.h"

constexpr int LAST = CF_CANNY_TILE - 1;
constexpr int RIM_NODES = CF_CANNY_SIDES * CF_CANNY_TILE;
constexpr uint32_t EDGE_NODE = 0;

/* A block handles adjacent tiles of one row, with a warp for each tile. */
struct LaneOfTile {
  int column, row, index; /* These locate the tile. */
  int lane;
  uint2 *words; /* The words of the lane's row, or NULL below the frame. */

  __device__ __forceinline__ explicit LaneOfTile (const CfCannyBits &bits)
  {
    column = blockIdx.x * blockDim.y + threadIdx.y;
    row = blockIdx.y;
    index = row * bits.columns + column;
    lane = threadIdx.x;

    int y = row * CF_CANNY_TILE + lane;
    words = y < bits.height ? (uint2 *) cf_canny_word (&bits, 2 * column, y)
                            : nullptr;
  }
};

struct TileRow {
  uint32_t peaks, edges;
};

CF_DEVICE TileRow
load_row (const LaneOfTile &tile)
{
  uint2 runs = tile.words ? *tile.words : uint2{};

  return { join_halfwords (runs.x, runs.y),
    __byte_perm (runs.x, runs.y, 0x7632) };
}

CF_DEVICE void
store_row (const LaneOfTile &tile, uint32_t peaks, uint32_t edges)
{
  *tile.words = make_uint2 (
      join_halfwords (peaks, edges), __byte_perm (peaks, edges, 0x7632));
}

CF_DEVICE uint32_t
rim_node (int tile, int side, int place)
{
  return 1 + tile * RIM_NODES + side * CF_CANNY_TILE + place;
}

/* Returns the spans that hold one of the @seeds. A span is an unbroken sequence
 * of set bits in a row. Adding a seed to a span carries to the span's end,
 * which finds the bits above the seed. */
CF_DEVICE uint32_t
fill_spans (uint32_t seeds, uint32_t spans)
{
  uint32_t upwards = ~(spans + seeds);
  uint32_t downwards = ~__brev (__brev (spans) + __brev (seeds));

  return ((upwards | downwards) & spans) | seeds;
}

/* Returns @edges, plus all pixels of @pending that are connected to them inside
 * the tile. */
CF_DEVICE uint32_t
spread_edges (uint32_t edges, uint32_t pending)
{
  for (;;) {
    uint32_t near = edges | __shfl_up_sync (WHOLE_WARP, edges, 1) |
        __shfl_down_sync (WHOLE_WARP, edges, 1);
    uint32_t reached = (near | near << 1 | near >> 1) & pending & ~edges;

    if (!__any_sync (WHOLE_WARP, reached))
      return edges;
    edges |= fill_spans (reached, pending);
  }
}

CF_DEVICE Words<CF_CANNY_SIDES>
find_sides (uint32_t row)
{
  return { __shfl_sync (WHOLE_WARP, row, 0),
    __shfl_sync (WHOLE_WARP, row, LAST), __ballot_sync (WHOLE_WARP, row & 1),
    __ballot_sync (WHOLE_WARP, row >> LAST) };
}

CF_DEVICE uint32_t
span_starts (uint32_t row)
{
  return row & ~(row << 1);
}

/* Returns a bit for each pair of touching spans in the two rows, at the column
 * where the later span starts. */
CF_DEVICE uint32_t
find_contacts (uint32_t row, uint32_t other)
{
  return (span_starts (row) & (other | other << 1)) |
      (span_starts (other) & row << 1);
}

/* Returns the node of the last span of @row that starts at or before column @x.
 * A tile's own forest has a node for each span, numbered after the rim's
 * nodes. */
CF_DEVICE uint32_t
span_node (uint32_t row, int y, int x)
{
  return RIM_NODES +
      (__popc (span_starts (row) << (LAST - x)) - 1) * CF_CANNY_TILE + y;
}

constexpr int TILE_NODES = RIM_NODES + CF_CANNY_TILE * CF_CANNY_TILE / 2;

CF_DEVICE void
join_spans (uint32_t *parents, int lane, uint32_t pending)
{
  uint32_t above = __shfl_up_sync (WHOLE_WARP, pending, 1);
  uint32_t contacts = lane > 0 ? find_contacts (pending, above) : 0;

  /* A span starts as the child of the first span that it touches in the row
   * above. That handles most contacts without a search for roots. */
  for (uint32_t starts = span_starts (pending); starts; starts &= starts - 1) {
    uint32_t start = starts & -starts;
    uint32_t own = contacts & (pending ^ (pending + start));
    uint32_t node = span_node (pending, lane, __ffs (start) - 1);

    parents[node] = own ? span_node (above, lane - 1, __ffs (own) - 1) : node;
    contacts ^= own & -own;
  }
  __syncwarp ();

  for (; contacts; contacts &= contacts - 1) {
    int x = __ffs (contacts) - 1;

    join_sets (
        parents, span_node (pending, lane, x), span_node (above, lane - 1, x));
  }
  __syncwarp ();
}

CF_DEVICE void
label_tiles (const CfCannyLinkArguments &arguments)
{
  LaneOfTile tile (arguments.bits);
  int lane = tile.lane;
  __shared__ uint32_t forests[CF_CANNY_LINK_BLOCK / WARP][TILE_NODES];

  if (tile.column >= arguments.bits.columns)
    return;

  auto [peaks, strong] = load_row (tile);
  uint32_t edges = spread_edges (strong, peaks & ~strong),
           pending = peaks & ~edges;
  auto sides = find_sides (pending), edge_sides = find_sides (edges);

  if (edges != strong)
    store_row (tile, peaks, edges);
  if (lane == 0) {
    *(uint4 *) arguments.rims[tile.index].pending = sides.vector (0);
    *(uint4 *) arguments.rims[tile.index].edges = edge_sides.vector (0);
  }
  if (!(sides[0] | sides[1] | sides[2] | sides[3]))
    return;

  uint32_t *parents = forests[threadIdx.y];
  uint32_t nodes[] = { span_node (sides[CF_CANNY_TOP], 0, lane),
    span_node (sides[CF_CANNY_BOTTOM], LAST, lane),
    span_node (pending, lane, 0), span_node (pending, lane, LAST) };
  auto for_own_rim_pixels = [&] (auto step) {
#pragma unroll
    for (int side = 0; side < CF_CANNY_SIDES; side++) {
      if (sides[side] >> lane & 1)
        step (side);
    }
    __syncwarp ();
  };

  /* The first rim pixel of each set becomes the parent of all the others. */
  join_spans (parents, lane, pending);
  for_own_rim_pixels (
      [&] (int side) { nodes[side] = find_root (parents, nodes[side]); });
  for_own_rim_pixels ([&] (int side) {
    atomicMin (&parents[nodes[side]], side * CF_CANNY_TILE + lane);
  });
  for_own_rim_pixels ([&] (int side) {
    arguments.parents[rim_node (tile.index, side, lane)] =
        rim_node (tile.index, 0, 0) + parents[nodes[side]];
  });
}

/* This is one side of a tile. It is empty for a tile beyond the frame. */
struct Side {
  uint32_t pending, peaks;
  uint32_t first_node;

  __device__ __forceinline__ uint32_t node (int place) const
  {
    return pending >> place & 1 ? first_node + place : EDGE_NODE;
  }
};

CF_DEVICE Side
load_side (const CfCannyLinkArguments &arguments, int column, int row, int side)
{
  int tile = row * arguments.bits.columns + column;
  bool exists = row >= 0 && column >= 0 && column < arguments.bits.columns;
  uint32_t pending = exists ? arguments.rims[tile].pending[side] : 0;
  uint32_t edges = exists ? arguments.rims[tile].edges[side] : 0;

  return { pending, pending | edges, rim_node (tile, side, 0) };
}

/* A link names two nodes to join. If they are equal, there is nothing to do. */
struct Link {
  uint32_t own, other;
};

CF_DEVICE Link
link_across_seam (const Side &own, const Side &other, int lane)
{
  auto touching_node = [&] (const Side &side) {
    return side.node (side.peaks >> lane & 1 ? lane : lane - 1);
  };

  if (find_contacts (own.peaks, other.peaks) >> lane & 1)
    return { touching_node (own), touching_node (other) };
  return {};
}

/* The first and the last lane each handle one of the tile's top corners. */
CF_DEVICE Link
link_across_corner (const Side &top, const Side &diagonal, int lane)
{
  if (lane % LAST == 0 &&
      top.peaks >> lane & diagonal.peaks >> (LAST - lane) & 1)
    return { top.node (lane), diagonal.node (LAST - lane) };
  return {};
}

/* Each tile joins itself to the tiles above it and to its left. */
CF_DEVICE void
join_tiles (const CfCannyLinkArguments &arguments)
{
  LaneOfTile tile (arguments.bits);
  auto side = [&] (int right, int down, int which) {
    return load_side (arguments, tile.column + right, tile.row + down, which);
  };
  Side top = side (0, 0, CF_CANNY_TOP), above = side (0, -1, CF_CANNY_BOTTOM);
  Side left = side (0, 0, CF_CANNY_LEFT), before = side (-1, 0, CF_CANNY_RIGHT);
  Side diagonal = side (tile.lane ? 1 : -1, -1, CF_CANNY_BOTTOM);

  if (!(top.pending | above.pending | left.pending | before.pending |
          diagonal.pending))
    return;

  Link links[] = { link_across_seam (top, above, tile.lane),
    link_across_seam (left, before, tile.lane),
    link_across_corner (top, diagonal, tile.lane) };
  uint32_t waiting = 0;

  /* A lane seldom has more than one link, so the warp mostly loops once. */
#pragma unroll
  for (int i = 0; i < 3; i++)
    waiting |= (links[i].own != links[i].other) << i;
  for (; waiting; waiting &= waiting - 1) {
    Link link = waiting & 1 ? links[0] : waiting & 2 ? links[1] : links[2];

    join_sets (arguments.parents, link.own, link.other);
  }
}

CF_DEVICE void
finish_tiles (const CfCannyLinkArguments &arguments)
{
  LaneOfTile tile (arguments.bits);
  Words<CF_CANNY_SIDES> sides;

  if (tile.column >= arguments.bits.columns)
    return;
  sides.set_vector (0, *(const uint4 *) arguments.rims[tile.index].pending);
  if (!(sides[0] | sides[1] | sides[2] | sides[3]))
    return;

  auto [peaks, edges] = load_row (tile);
  uint32_t waiting = 0, reached = 0;

#pragma unroll
  for (int side = 0; side < CF_CANNY_SIDES; side++)
    waiting |= (span_starts (sides[side]) >> tile.lane & 1) << side;
  for (; waiting; waiting &= waiting - 1) {
    int side = __ffs (waiting) - 1;

    reached |= (find_root (arguments.parents,
                    rim_node (tile.index, side, tile.lane)) == EDGE_NODE)
        << side;
  }

  uint32_t top = __ballot_sync (WHOLE_WARP, reached >> CF_CANNY_TOP & 1);
  uint32_t bottom = __ballot_sync (WHOLE_WARP, reached >> CF_CANNY_BOTTOM & 1);
  uint32_t seeds = (tile.lane == 0             ? top
                           : tile.lane == LAST ? bottom
                                               : 0) |
      (reached >> CF_CANNY_LEFT & 1) | (reached >> CF_CANNY_RIGHT & 1) << LAST;
  uint32_t fresh = spread_edges (seeds, peaks & ~edges);

  if (fresh)
    store_row (tile, peaks, edges | fresh);
}
