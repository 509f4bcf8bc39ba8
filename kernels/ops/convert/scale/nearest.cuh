/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel applies filters of one tap to 8-bit samples, without levels. A
 * thread gathers one output word in each of several rows. */
#pragma once

#include "kernels/ops/convert/scale/bilinear.cuh"

CF_DEVICE void
resize_nearest (const CfScaleArguments &args)
{
  constexpr int BATCH = CF_NEAREST_BATCH;
  int index = cf_bands_plane (&args.bands, blockIdx.y);
  const CfScalePart &part = args.part[index];
  int top = (blockIdx.y - args.bands.first[index]) * args.band_rows;
  int offset = 4 * (blockIdx.x * CF_BILINEAR_THREADS + threadIdx.x);
  int bytes = part.units * part.n_slots - offset, lane = threadIdx.x % WARP;

  if (bytes + 4 * lane <= 0)
    return;

  /* Each lane looks up one row for the warp. */
  const CfFilter &filter = part.filter;
  int own_row =
      __ldg (filter.first + clamp_index (top + lane - part.top, filter.size));
  const auto recipe = make_recipe<1, false> (args, part, offset);
  const CfPlane in = args.in[part.first_source];
  CfPlane out = args.slot[part.first_slot].out;
  int count = min (part.rows - top, args.band_rows);

  out.data = plane_row (out, top) + offset;
#pragma unroll 1
  for (int start = 0; start < count; start += BATCH) {
    uint32_t words[BATCH];

#pragma unroll
    for (int r = 0; r < BATCH; r++) {
      int y = __shfl_sync (WHOLE_WARP, own_row, start + r);
      uint32_t shown =
          in_range (top + start + r - part.top, filter.size) ? recipe.shown : 0;
      auto sample = [&] (int i) -> uint32_t {
        int tap = recipe.window[i] + (recipe.selector[i] & 7);

        return __ldg (column_row ({ in.data + tap, in.stride }, y));
      };
      uint32_t word = join_bytes (join_halfwords (sample (0), sample (2)),
          join_halfwords (sample (1), sample (3)));

      words[r] = (word & shown) | (recipe.fill & ~shown);
    }
    store_batch (out, words, count - start, bytes);
    out.data = column_row (out, BATCH);
  }
}
