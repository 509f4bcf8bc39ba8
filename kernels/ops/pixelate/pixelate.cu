/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/window/regions.cuh"
#include "kernels/ops/pixelate/plan.h"

/* A thread block computes the means of one tile. A tile is several adjacent
 * blocks of pixels from one row of such blocks. */
template <int SAMPLE_SIZE>
CF_DEVICE void
average (const CfPixelateArguments &args)
{
  constexpr int SAMPLES = VECTOR_BYTES / SAMPLE_SIZE;
  __shared__ __align__ (16) uint32_t sums[CF_PIXELATE_THREADS * SAMPLES];
  const CfWindowPlane &plane = args.frame.plane[blockIdx.z];
  int top = cf_pixelate_start (
      blockIdx.y, args.block_height, plane.y_shift, plane.rows);
  int bottom = cf_pixelate_start (
      blockIdx.y + 1, args.block_height, plane.y_shift, plane.rows);
  int first_block = blockIdx.x * args.blocks_per_tile;
  int period = cf_pixelate_period (&plane), first = plane.length;
  uint32_t columns[SAMPLES] = {};

  if (bottom <= plane.top || top >= plane.bottom)
    return;

  for (const CfWindowParity &parity : plane.parity)
    first = min (first,
        parity.step *
            cf_pixelate_start (
                first_block, args.block_width, parity.x_shift, parity.width));
  first -= first % SAMPLES;

#pragma unroll 4
  for (int y = top + threadIdx.y; y < bottom; y += blockDim.y) {
    Words<4> row = load_words<4> (plane.in, y,
        first * SAMPLE_SIZE + threadIdx.x * VECTOR_BYTES,
        plane.length * SAMPLE_SIZE);

#pragma unroll
    for (int i = 0; i < SAMPLES; i++)
      columns[i] += sample_of<SAMPLE_SIZE> (row.word, i) >> plane.shift;
  }
  for (int share = 0; share < blockDim.y; share++) {
    uint4 *own = (uint4 *) &sums[threadIdx.x * SAMPLES];

#pragma unroll
    for (int i = 0; share == threadIdx.y && i < SAMPLES; i += 4) {
      uint4 sum = share > 0 ? own[i / 4] : uint4{};

      own[i / 4] = make_uint4 (sum.x + columns[i], sum.y + columns[i + 1],
          sum.z + columns[i + 2], sum.w + columns[i + 3]);
    }
    __syncthreads ();
  }

  for (int i = threadIdx.y * blockDim.x + threadIdx.x;
       i < args.blocks_per_tile * period; i += blockDim.x * blockDim.y)
    cf_pixelate_average (&plane, SAMPLE_SIZE, args.block_width,
        first_block + i / period, i % period, sums, first, bottom - top,
        plane_row (args.means[blockIdx.z], blockIdx.y));
}

CF_DEVICE void
copy_means (const CfPixelateArguments &args)
{
  Band band (args.frame.bands);
  const CfWindowPlane &plane = args.frame.plane[band.index];
  int top = (band.number * CF_WINDOW_WARPS + threadIdx.y) * CF_WINDOW_WARP_ROWS;
  int offset = (blockIdx.x * WARP + threadIdx.x) * VECTOR_BYTES;
  int row_bytes = plane.length * args.frame.sample_size;
  const uint32_t whole = (1 << VECTOR_BYTES) - 1;
  uint32_t covered[CF_WINDOW_WARP_ROWS];

#pragma unroll
  for (int r = 0; r < CF_WINDOW_WARP_ROWS; r++)
    covered[r] = args.list.count > 0 ? 0 : whole;
  find_cover (covered, args.list, plane, args.frame.sample_size, offset, top);

#pragma unroll
  for (int r = 0; r < CF_WINDOW_WARP_ROWS; r++) {
    int y = top + r;
    Words<4> row = {}, means = {};

    if (y >= plane.rows)
      break;
    if (covered[r] != whole)
      row = load_words<4> (plane.in, y, offset, row_bytes);
    if (covered[r] != 0)
      means = load_words<4> (args.means[band.index],
          (y << plane.y_shift) / args.block_height, offset, row_bytes);

#pragma unroll
    for (int w = 0; w < 4; w++) {
      uint32_t chosen = bytes_from_bits (covered[r] >> 4 * w);

      row[w] = ((means[w] & chosen) | (row[w] & ~chosen)) &
          value_bits (plane, offset + 4 * w);
    }
    store_words (plane.out, y, offset, row_bytes, row);
  }
}

CF_KERNEL (cf_pixelate_average_8, CfPixelateArguments,
    (CF_PIXELATE_THREADS * CF_PIXELATE_MAX_SHARES), average<1>)
CF_KERNEL (cf_pixelate_average_16, CfPixelateArguments,
    (CF_PIXELATE_THREADS * CF_PIXELATE_MAX_SHARES), average<2>)
CF_KERNEL (cf_pixelate_spread, CfPixelateArguments, (WARP * CF_WINDOW_WARPS),
    copy_means)
