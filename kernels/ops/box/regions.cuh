/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Puts the input back wherever no region covers a blurred frame. */
#pragma once

#include "kernels/ops/box/common.cuh"

/* A bit for each byte that @region covers of the vector at @offset. */
CF_DEVICE uint32_t
covered_bytes (
    const CfBoxPlane &plane, CfRect region, int offset, int sample_size)
{
  uint32_t even = sample_size == 1 ? 0x5555 : 0x3333, bits = 0;

#pragma unroll
  for (int parity = 0; parity < 2; parity++) {
    CfRect span = cf_box_region (&plane, &plane.parity[parity], region);
    auto bytes_before = [&] (int sample) {
      int count = min (max (sample * sample_size - offset, 0), VECTOR_BYTES);
      return (1U << count) - 1;
    };

    bits |= (bytes_before (span.x + span.width) - bytes_before (span.x)) &
        (parity ? ~even : even);
  }
  return bits;
}

/* The warp sifts 32 regions at a time for those that touch its rows. */
CF_DEVICE void
find_cover (uint32_t *covered, const CfBoxArguments &args,
    const CfBoxPlane &plane, int offset, int top)
{
  for (int start = 0; start < args.n_regions; start += 32) {
    int own = min (start + (int) threadIdx.x, args.n_regions - 1);
    CfRect rows = cf_box_region (&plane, plane.parity, args.regions[own]);
    unsigned touching = __ballot_sync (WHOLE_WARP,
        own == start + threadIdx.x && rows.y < top + CF_BOX_WARP_ROWS &&
            rows.y + rows.height > top);

    for (; touching; touching &= touching - 1) {
      CfRect region = args.regions[start + __ffs (touching) - 1];
      uint32_t bits = covered_bytes (plane, region, offset, args.sample_size);

      rows = cf_box_region (&plane, plane.parity, region);
#pragma unroll
      for (int r = 0; r < CF_BOX_WARP_ROWS; r++) {
        if (top + r >= rows.y && top + r < rows.y + rows.height)
          covered[r] |= bits;
      }
    }
  }
}

CF_DEVICE void
restore_uncovered (const CfBoxArguments &args)
{
  int index = cf_bands_plane (&args.bands, blockIdx.y);
  const CfBoxPlane &plane = args.plane[index];
  int band = blockIdx.y - args.bands.first[index];
  int top = (band * CF_BOX_WARPS + threadIdx.y) * CF_BOX_WARP_ROWS;
  int offset = (blockIdx.x * 32 + threadIdx.x) * VECTOR_BYTES;
  int row_bytes = plane.length * args.sample_size;
  uint32_t code_bits = (0xffff >> plane.shift << plane.shift) * 0x10001U;
  uint32_t covered[CF_BOX_WARP_ROWS] = {};
  Words<4> input[CF_BOX_WARP_ROWS];

#pragma unroll
  for (int r = 0; r < CF_BOX_WARP_ROWS; r++)
    input[r] = load_words<4> (
        plane.in, min (top + r, plane.rows - 1), offset, row_bytes);
  if (top < plane.bottom && top + CF_BOX_WARP_ROWS > plane.top)
    find_cover (covered, args, plane, offset, top);

#pragma unroll
  for (int r = 0; r < CF_BOX_WARP_ROWS; r++) {
    uint8_t *row = plane_row (plane.out, top + r);

    if (top + r >= plane.rows || covered[r] == 0xffff)
      continue;
#pragma unroll
    for (int w = 0; w < 4; w++)
      input[r][w] &= code_bits;

    if (covered[r] == 0)
      store_words (plane.out, top + r, offset, row_bytes, input[r]);
    else {
#pragma unroll
      for (int b = 0; b < VECTOR_BYTES; b++) {
        if (!(covered[r] >> b & 1) && offset + b < row_bytes)
          row[offset + b] = input[r][b / 4] >> 8 * (b % 4);
      }
    }
    cf_clear_spare_byte (row, plane.spare, offset, VECTOR_BYTES);
  }
}
