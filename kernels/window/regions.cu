/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/window/regions.cuh"

/* These kernels upload the regions, and restore the input in those parts of a
 * filtered frame that no region covers. */
CF_DEVICE void
restore_uncovered (const CfRestoreArguments &args)
{
  Band band (args.frame.bands);
  const CfWindowPlane &plane = args.frame.plane[band.index];
  int top = (band.number * CF_WINDOW_WARPS + threadIdx.y) * CF_WINDOW_WARP_ROWS;
  int offset = (blockIdx.x * WARP + threadIdx.x) * VECTOR_BYTES;
  int row_bytes = plane.length * args.frame.sample_size;
  uint32_t covered[CF_WINDOW_WARP_ROWS] = {};
  Words<4> input[CF_WINDOW_WARP_ROWS];

#pragma unroll
  for (int r = 0; r < CF_WINDOW_WARP_ROWS; r++)
    input[r] = load_words<4> (
        plane.in, min (top + r, plane.rows - 1), offset, row_bytes);
  find_cover (covered, args.list, plane, args.frame.sample_size, offset, top);

#pragma unroll
  for (int r = 0; r < CF_WINDOW_WARP_ROWS; r++) {
    uint8_t *row = plane_row (plane.out, top + r);

    if (top + r >= plane.rows || covered[r] == 0xffff)
      continue;
#pragma unroll
    for (int w = 0; w < 4; w++)
      input[r][w] &= value_bits (plane, offset + 4 * w);

    if (covered[r] == 0)
      store_words (plane.out, top + r, offset, row_bytes, input[r]);
    else {
#pragma unroll
      for (int b = 0; b < VECTOR_BYTES; b++) {
        if (!(covered[r] >> b & 1) && offset + b < row_bytes)
          row[offset + b] = input[r][b / 4] >> 8 * (b % 4);
      }
    }
  }
}

CF_KERNEL (cf_regions_restore, CfRestoreArguments, (WARP * CF_WINDOW_WARPS),
    restore_uncovered)

/* Regions are uploaded as kernel arguments, which a launch copies immediately.
 * The host therefore need not keep them, and frames that were queued earlier
 * still see their own regions. */
extern "C" __global__ void
cf_regions_store (const __grid_constant__ CfRegionBatch batch)
{
  batch.to.regions[threadIdx.x] = batch.regions[threadIdx.x];
  if (threadIdx.x < CF_REGION_BATCH)
    batch.to.bundle_rows[threadIdx.x] = batch.bundle_rows[threadIdx.x];
}
