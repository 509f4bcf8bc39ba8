/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sums the columns of a vector over many rows. */
#pragma once

#include "kernels/device/kernel.cuh"
#include "kernels/ops/box/launch.h"
#include "kernels/window/common.cuh"

/* The sums are in the order that spread() gives. The sum of 255 rows of 8-bit
 * samples just fits a halfword. */
using ColumnSums = Words<CF_BOX_SUMS_SIZE / 4>;

/* Reads one vector from each row of a plane, and applies the border mode to
 * rows beyond the plane. */
template <int SAMPLE_SIZE, bool ALIGNED> struct Column {
  CfPlane in;
  int offset, row_bytes, rows, shift;
  CfBorder border;

  __device__ __forceinline__ Column (const CfWindowPlane &plane, int vector)
      : in (plane.in), offset (vector * VECTOR_BYTES),
        row_bytes (plane.length * SAMPLE_SIZE), rows (plane.rows),
        shift (plane.shift), border (plane.border)
  {
  }

  /* @y must be inside the plane. */
  __device__ __forceinline__ uint4 load (int y) const
  {
    return load_row<ALIGNED> (plane_row (in, y), offset, row_bytes);
  }

  __device__ __forceinline__ void add (
      ColumnSums &sums, uint4 row, int times) const
  {
    const uint32_t words[] = { row.x, row.y, row.z, row.w };

#pragma unroll
    for (int i = 0; i < 8; i++)
      sums[i] += times * spread<SAMPLE_SIZE> (words[i / 2], i % 2, shift);
  }

  /* Adds the rows between @from and @to, or subtracts them if @from is past
   * @to. The warp computes the indices of 32 rows at once, and keeps many loads
   * in flight. */
  __device__ __forceinline__ void add_rows (
      ColumnSums &sums, int from, int to) const
  {
    constexpr int BATCH = ALIGNED ? 8 : 2;
    int sign = from < to ? 1 : -1, end = max (from, to);

    for (from = min (from, to); from < end; from += WARP) {
      int own = cf_border_index (
          min (from + (int) threadIdx.x % WARP, end - 1), rows, border);
      int count = min (end - from, WARP);

#pragma unroll 1
      for (int start = 0; start < count; start += BATCH) {
        uint4 batch[BATCH];

#pragma unroll
        for (int r = 0; r < BATCH; r++)
          batch[r] = load (__shfl_sync (WHOLE_WARP, own, start + r));
#pragma unroll
        for (int r = 0; r < BATCH; r++)
          add (sums, batch[r], start + r < count ? sign : 0);
      }
    }
  }
};

/* A vector's sums are stored as two halves. Each group has a row of first
 * halves, followed by a row of second halves. */
CF_DEVICE uint4 *
group_sums_at (const CfBoxStrips &strips, int group, int half, int vector)
{
  return (uint4 *) strips.group_sums +
      ((2 * group + half) * strips.vectors + vector);
}

/* A block sums a stack, with a warp for each group. */
template <int SAMPLE_SIZE, bool ALIGNED>
CF_DEVICE void
sum_groups (const CfBoxArguments &args)
{
  __shared__ uint32_t groups[CF_BOX_STACK][8][WARP];
  int index = cf_bands_plane (&args.bands, blockIdx.y);
  const CfWindowPlane &plane = args.plane[index];
  const CfBoxStrips &strips = args.strips[index];
  int group =
      (blockIdx.y - args.bands.first[index]) * CF_BOX_STACK + threadIdx.y;
  int vector = blockIdx.x * WARP + threadIdx.x;
  int top = plane.top - plane.radius_y + group * CF_BOX_GROUP;
  Column<SAMPLE_SIZE, ALIGNED> column (plane, min (vector, strips.vectors - 1));
  ColumnSums sums = {};

  if (blockIdx.x * WARP >= strips.vectors)
    return;

  column.add_rows (sums, top, top + CF_BOX_GROUP);
#pragma unroll
  for (int i = 0; i < 8; i++)
    groups[threadIdx.y][i][threadIdx.x] = sums[i];
  __syncthreads ();

  for (int above = 0; above < threadIdx.y; above++) {
#pragma unroll
    for (int i = 0; i < 8; i++)
      sums[i] += groups[above][i][threadIdx.x];
  }
  if (vector < strips.vectors) {
    *group_sums_at (strips, group, 0, vector) = sums.vector (0);
    *group_sums_at (strips, group, 1, vector) = sums.vector (1);
  }
}

/* Returns the sums of the groups from @first to @last, which span at most three
 * stacks. It adds each stack's running total at its last wanted group, and
 * subtracts the total before @first. */
CF_DEVICE ColumnSums
groups_between (const CfBoxStrips &strips, int first, int last, int vector)
{
  int top = first & -CF_BOX_STACK;
  ColumnSums sums = {};
  auto add = [&] (int group, int times) {
    ColumnSums totals;

    totals.set_vector (0, *group_sums_at (strips, group, 0, vector));
    totals.set_vector (1, *group_sums_at (strips, group, 1, vector));
#pragma unroll
    for (int i = 0; i < 8; i++)
      sums[i] += times * totals[i];
  };

  add (max (first - 1, top), first > top ? -1 : 0);
#pragma unroll
  for (int i = 0; i < 3; i++, top += CF_BOX_STACK)
    add (min (top + CF_BOX_STACK - 1, last), top <= last);
  return sums;
}

/* Returns the column sums of the window of row @y, without its last row. */
template <int SAMPLE_SIZE, bool ALIGNED>
CF_DEVICE ColumnSums
start_window (const Column<SAMPLE_SIZE, ALIGNED> &column,
    const CfWindowPlane &plane, const CfBoxStrips &strips, int y)
{
  int origin = plane.top - plane.radius_y;
  int vector = column.offset / VECTOR_BYTES;
  int from = y - plane.radius_y, to = y + plane.radius_y;
  ColumnSums sums = {};

  if (strips.group_sums) {
    /* These are the nearest group boundaries, which may lie outside the
     * window. */
    int first = (from - origin + CF_BOX_GROUP / 2) / CF_BOX_GROUP;
    int end = (to - origin + CF_BOX_GROUP / 2) / CF_BOX_GROUP;

    await_kernel_before ();
    sums = groups_between (strips, first, end - 1, vector);
    column.add_rows (sums, from, origin + first * CF_BOX_GROUP);
    from = origin + end * CF_BOX_GROUP;
  }
  column.add_rows (sums, from, to);
  return sums;
}
