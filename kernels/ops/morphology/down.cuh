/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the maximum down columns. The windows of consecutive rows differ only
 * at their ends. Each window has three parts: a middle that all share, its own
 * rows above the middle, and its own rows below. So only the middle costs more
 * at a larger radius, and the warps of a block share that work. */
#pragma once

#include "kernels/ops/morphology/largest.cuh"

constexpr int GROUP = CF_MORPHOLOGY_GROUP, GROUPS = CF_MORPHOLOGY_GROUPS;

/* This accesses one word in each row of a plane. */
template <int SAMPLE_SIZE> struct WordColumn {
  using Value = Largest<SAMPLE_SIZE>;
  const CfWindowPlane &plane;
  CfPlane in, out; /* These start at the word. */
  int bytes_left; /* The number of bytes from the word to the end of the row. */
  uint32_t flip, bits;

  /* A row beyond the plane is read as the nearest row, which is in the window
   * anyway. */
  __device__ __forceinline__ Value load (int y) const
  {
    return __ldg (
        (const uint32_t *) plane_row (in, max (min (y, plane.rows - 1), 0)));
  }

  /* Returns the maximum of the rows from @from up to, but not including,
   * @to. */
  template <int BATCH>
  __device__ __forceinline__ Value largest (int from, int to) const
  {
    Value all;

#pragma unroll 1
    for (; from < to; from += BATCH) {
#pragma unroll
      for (int r = 0; r < BATCH; r++)
        all.add (load (min (from + r, to - 1)));
    }
    return all;
  }

  /* Sets @windows to the maxima of the two ends of the windows of COUNT rows
   * from @y. Returns the maximum of the first COUNT rows that the windows cover
   * in x, and of the last COUNT rows in y. */
  template <int COUNT>
  __device__ __forceinline__ uint2 load_ends (
      Value (&windows)[COUNT], int y) const
  {
    Value first, last;

#pragma unroll
    for (int r = COUNT - 1; r >= 0; r--) {
      first.add (load (y - plane.radius_y + r));
      windows[r] = first;
    }
#pragma unroll
    for (int r = 0; r < COUNT; r++) {
      last.add (load (y + plane.radius_y + r));
      windows[r].add (last);
    }
    return make_uint2 (first.word (), last.word ());
  }

  template <int COUNT>
  __device__ __forceinline__ void store (
      Value (&windows)[COUNT], Value middle, int y) const
  {
    bool is_whole = plane_is_aligned (plane.out) && bytes_left >= 4 &&
        y + COUNT <= plane.bottom;
    auto result = [&] (int r) {
      windows[r].add (middle);
      return (windows[r].word () ^ flip) & bits;
    };

    if (is_whole) {
#pragma unroll
      for (int r = 0; r < COUNT; r++)
        *(uint32_t *) plane_row (out, y + r) = result (r);
      return;
    }
#pragma unroll
    for (int r = 0; r < COUNT; r++) {
      if (y + r < plane.bottom)
        store_word (out, y + r, 0, bytes_left, result (r));
    }
  }
};

/* Writes a group COUNT rows at a time, where COUNT is at most a window's
 * height. The thread reads the windows' middles itself. */
template <int COUNT, int SAMPLE_SIZE>
CF_DEVICE void
filter_low_windows (const WordColumn<SAMPLE_SIZE> &column, int top)
{
  int radius = column.plane.radius_y;

#pragma unroll 1
  for (int y = top; y < min (top + GROUP, column.plane.bottom); y += COUNT) {
    Largest<SAMPLE_SIZE> windows[COUNT];

    column.load_ends (windows, y);
    column.store (windows,
        column.template largest<(COUNT + 1) / 2> (
            y - radius + COUNT, y + radius),
        y);
  }
}

/* This handles windows at least two groups high. A warp's middle consists of
 * the first rows of the warps below it and the last rows of the warps above it.
 * If windows are taller than the block, it also includes the core that lies
 * between all of these. */
template <int SAMPLE_SIZE>
CF_DEVICE void
filter_high_windows (const WordColumn<SAMPLE_SIZE> &column, int block_top)
{
  __shared__ uint32_t firsts[GROUPS][WARP], lasts[GROUPS][WARP],
      cores[GROUPS][WARP];
  int radius = column.plane.radius_y, own = threadIdx.y, lane = threadIdx.x;
  int top = block_top + own * GROUP;
  int core_top = block_top - radius + (GROUPS + own) * GROUP;
  Largest<SAMPLE_SIZE> windows[GROUP], middle;
  uint2 ends = column.load_ends (windows, top);

  static_assert (
      CF_WINDOW_MAX_RADIUS <= GROUPS * GROUP, "a group of core each");
  firsts[own][lane] = ends.x;
  lasts[own][lane] = ends.y;
  cores[own][lane] = column
                         .template largest<GROUP> (core_top,
                             min (core_top + GROUP, block_top + radius))
                         .word ();

  /* Whole groups from one side may stop short of the middle's other end. The
   * outer warps have no neighbour there to cover that. */
  int in_window = (2 * radius + 1) / GROUP;
  if (in_window < GROUPS && (own == 0 || own == GROUPS - 1)) {
    int from = own == 0 ? top + radius - GROUP : top - radius + GROUP;

    middle = column.template largest<GROUP> (from, from + GROUP);
  }
  __syncthreads ();

#pragma unroll
  for (int other = 0; other < GROUPS; other++) {
    if (other != own && abs (other - own) < in_window)
      middle.add (other > own ? firsts[other][lane] : lasts[other][lane]);
    middle.add (cores[other][lane]);
  }
  column.store (windows, middle, top);
}

template <int SAMPLE_SIZE>
CF_DEVICE void
filter_down (const CfMorphologyArguments &args)
{
  Band band (args.frame.bands);
  const CfWindowPlane plane = args.frame.plane[band.index];
  int block_top = plane.top + band.number * GROUPS * GROUP;
  int top = block_top + threadIdx.y * GROUP, height = 2 * plane.radius_y + 1;
  int row_bytes = plane.length * SAMPLE_SIZE;
  int left = blockIdx.x * WARP * 4, offset = left + threadIdx.x * 4;

  /* The intermediate frame's rows are padded to a whole warp's words, so all
   * lanes can read. */
  WordColumn<SAMPLE_SIZE> column = { plane,
    { plane.in.data + offset, plane.in.stride },
    { plane.out.data + offset, plane.out.stride }, row_bytes - offset,
    args.flip, value_bits (plane, offset) };

  if (left >= row_bytes)
    return;
  if (height >= 2 * GROUP)
    filter_high_windows (column, block_top);
  else if (height >= GROUP)
    filter_low_windows<GROUP> (column, top);
  else if (height >= GROUP / 2)
    filter_low_windows<GROUP / 2> (column, top);
  else if (height >= GROUP / 4)
    filter_low_windows<GROUP / 4> (column, top);
  else
    filter_low_windows<1> (column, top);
}
