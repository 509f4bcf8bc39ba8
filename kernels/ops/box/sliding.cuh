/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel handles a box of any size. Each thread slides the column sums of
 * one vector down a band of rows, and for each row the block converts them to
 * means. */
#pragma once

#include "kernels/ops/box/totals.cuh"

/* Gives each thread beyond the ends of a row the column sums that the border
 * mode selects. All sums that a window needs lie within the same strip. */
template <int SAMPLE_SIZE> class Border
{
  static constexpr int SAMPLES = VECTOR_BYTES / SAMPLE_SIZE;
  /* An odd number of words for each thread spreads them over the banks. */
  static constexpr int PITCH = CF_BOX_SUMS_SIZE / 4 + 1;

  bool in_strip, outside;
  /* Each halfword is the byte offset of one sample's source in the Exchange. */
  uint32_t sources[SAMPLES / 2] = {};

  /* Returns the byte offset of the sum of the strip's sample @i. spread() swaps
   * the middle two of every four bytes. */
  static __device__ __forceinline__ int offset_of (unsigned i)
  {
    unsigned k = i % SAMPLES;

    return 4 * PITCH * (i / SAMPLES) +
        (SAMPLE_SIZE == 2 ? 4 * k : k / 4 * 8 + k % 2 * 4 + (k & 2));
  }

public:
  using Exchange = uint32_t[CF_BOX_MAX_STRIP][PITCH];

  /* All threads of the block must call this, because they share the search for
   * the sources. */
  __device__ __forceinline__ Border (
      const CfWindowPlane &plane, int vector, Exchange &exchange)
  {
    auto *table = (uint16_t *) exchange;
    int origin = (vector - (int) threadIdx.x) * SAMPLES;
    int length = blockDim.x * SAMPLES;
    int begin = max (-origin, 0);
    int end = (cf_window_pixels_end (&plane) & -SAMPLES) - origin;

    in_strip = begin > 0 || end < length;
    outside = vector < 0 || (int) threadIdx.x * SAMPLES >= end;
    if (!in_strip)
      return;

#pragma unroll 1
    for (int n = threadIdx.x; n < begin + max (length - end, 0);
         n += blockDim.x) {
      int i = n < begin ? n : n - begin + end;
      int source = cf_window_column (&plane, origin + i) - origin;

      table[i] = offset_of (min (max (source, 0), length - 1));
    }
    __syncthreads ();
    if (outside)
      memcpy (sources,
          __builtin_assume_aligned (table + threadIdx.x * SAMPLES, 4),
          sizeof sources);
    __syncthreads ();
  }

  /* Returns @sums with the border applied. All threads of the block must call
   * this, with a barrier before the next call. */
  __device__ __forceinline__ ColumnSums extend (
      ColumnSums sums, Exchange &exchange) const
  {
    auto source = [&] (int k) {
      return (const uint8_t *) exchange + sample_of<2> (sources, k);
    };

    if (!in_strip)
      return sums;
#pragma unroll
    for (int i = 0; i < 8; i++)
      exchange[threadIdx.x][i] = sums[i];
    __syncthreads ();

    if (!outside)
      return sums;
    return make_words<8> ([&] (int i) {
      int k = i / 2 * 4 + i % 2;

      if constexpr (SAMPLE_SIZE == 2)
        return *(const uint32_t *) source (i);
      else
        return join_halfwords (
            *(const uint16_t *) source (k), *(const uint16_t *) source (k + 2));
    });
  }
};

/* Returns whether the block's @part of the plane has to be blurred. With
 * regions, only the parts that overlap one do. */
CF_DEVICE bool
is_wanted (const CfRegionList &list, const CfWindowPlane &plane, CfRect part)
{
  bool touched = false;

  if (list.count == 0)
    return true;
  for (int i = threadIdx.x; i < list.count; i += blockDim.x) {
    /* A strip holds whole macropixels of packed 4:2:2, so either parity gives
     * the same answer. */
    CfRect region = cf_window_region (&plane, plane.parity, list.regions[i]);

    touched |= region.x < part.x + part.width &&
        region.x + region.width > part.x && region.y < part.y + part.height &&
        region.y + region.height > part.y;
  }
  return __syncthreads_or (touched);
}

template <int SAMPLE_SIZE, bool ALIGNED>
CF_DEVICE void
blur_sliding (const CfBoxArguments &args)
{
  constexpr int SAMPLES = VECTOR_BYTES / SAMPLE_SIZE;
  __shared__ Totals<SAMPLE_SIZE> totals;
  __shared__ typename Border<SAMPLE_SIZE>::Exchange exchange;
  int index = cf_bands_plane (&args.bands, blockIdx.y);
  const CfWindowPlane &plane = args.plane[index];
  const CfBoxStrips &strips = args.strips[index];
  int top = plane.top + (blockIdx.y - args.bands.first[index]) * args.band_rows;
  int rows = min (args.band_rows, plane.bottom - top), radius = plane.radius_y;
  int width = blockDim.x - 2 * strips.margin, left = blockIdx.x * width;
  int vector = left - strips.margin + threadIdx.x, lane = threadIdx.x % WARP;
  bool writes = vector >= left && vector < min (left + width, strips.vectors);

  if (left >= strips.vectors ||
      !is_wanted (
          args.list, plane, { left * SAMPLES, top, width * SAMPLES, rows }))
    return;

  Column<SAMPLE_SIZE, ALIGNED> column (
      plane, min (max (vector, 0), strips.vectors - 1));
  /* Lane i finds the rows that enter and leave the window of row top + i. */
  int own_entering =
      cf_border_index (top + lane + radius, plane.rows, plane.border);
  int own_leaving =
      cf_border_index (top + lane - radius, plane.rows, plane.border);
  uint4 entering = column.load (__shfl_sync (WHOLE_WARP, own_entering, 0));
  ColumnSums sums = start_window (column, plane, strips, top);
  const Border<SAMPLE_SIZE> border (plane, vector, exchange);

  totals.start ();
  with_steps<SAMPLE_SIZE> (plane, [&] (auto steps) {
    const CfWindowParity parities[2] = { plane.parity[0],
      plane.parity[steps.of (0) != steps.of (1)] };

#pragma unroll 1
    for (int r = 0; r < rows; r++) {
      column.add (sums, entering, 1);
      /* These loads complete while the current row is processed. */
      entering = column.load (__shfl_sync (WHOLE_WARP, own_entering, r + 1));
      uint4 leaving = column.load (__shfl_sync (WHOLE_WARP, own_leaving, r));

      accumulate<SAMPLE_SIZE, decltype (steps)> (
          totals, border.extend (sums, exchange));
      if (writes) {
        store_vector (plane.out, top + r, column.offset, column.row_bytes,
            window_means (totals, parities, plane.shift));
        if (steps.of (0) != steps.of (1))
          cf_clear_spare_byte (plane_row (plane.out, top + r), plane.spare,
              vector * VECTOR_BYTES, VECTOR_BYTES);
      }
      column.add (sums, leaving, -1);
    }
  });
}
