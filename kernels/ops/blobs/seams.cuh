/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels combine the tiles' pieces into whole blobs. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/device/union-find.cuh"
#include "kernels/ops/blobs/launch.h"

/* If a warp has fewer pieces of a blob than this, it is faster to add them one
 * by one. */
constexpr uint32_t LEAST_TO_COMBINE = 4;

/* A thread looks at two pixels that face each other across a seam, and at the
 * previous two along the seam. It skips the joins that other joins imply. */
CF_DEVICE void
join_pieces (const CfBlobsArguments &args)
{
  uint32_t index = blockIdx.x * CF_BLOBS_THREADS + threadIdx.x;
  CfBlobsSeams seams = args.rows;

  if (index >= cf_blobs_seam_pixels (&seams)) {
    index -= cf_blobs_seam_pixels (&seams);
    seams = args.columns;
  }
  if (index >= cf_blobs_seam_pixels (&seams))
    return;

  uint32_t along = index % seams.length;
  const uint32_t *near = seams.lines + 2 * index - along + seams.length;
  const uint32_t *far = near + seams.length;
  uint2 pair = make_uint2 (near[0], far[0]);
  uint2 before = along ? make_uint2 (near[-1], far[-1]) : uint2{};

  if (pair.x == before.x && pair.y == before.y)
    return;
  if (args.plan.diagonals && !pair.x && !before.y)
    pair.x = before.x;
  else if (args.plan.diagonals && !pair.y && !before.x)
    pair.y = before.y;
  if (pair.x && pair.y)
    join_sets (args.parents, pair.x, pair.y);
}

CF_DEVICE CfBlobsRecord
combine_records (const cg::coalesced_group &group, const CfBlobsRecord &own)
{
  return {
    cg::reduce (group, own.left, cg::less<uint32_t> ()),
    cg::reduce (group, own.right, cg::greater<uint32_t> ()),
    cg::reduce (group, own.bottom, cg::greater<uint32_t> ()),
    cg::reduce (group, own.area, cg::plus<uint32_t> ()),
    cg::reduce (group, own.first, cg::less<uint32_t> ()),
    cg::reduce (group, own.sum_x, cg::plus<unsigned long long> ()),
    cg::reduce (group, own.sum_y, cg::plus<unsigned long long> ()),
  };
}

/* Adds each piece to its root. One blob may have pieces in every tile, so a
 * warp first combines those of its pieces that have the same root. */
CF_DEVICE void
gather_pieces (const CfBlobsArguments &args)
{
  uint32_t n_records = args.state->n_records;

  for (uint32_t i = 1 + blockIdx.x * CF_BLOBS_THREADS + threadIdx.x;
       i <= n_records; i += gridDim.x * CF_BLOBS_THREADS) {
    uint32_t parent = args.parents[i];

    if (parent == i || parent == CF_BLOBS_WHOLE)
      continue;

    CfBlobsRecord piece = args.records[i];
    uint32_t root = find_root (args.parents, parent);
    auto group = cg::labeled_partition (cg::coalesced_threads (), root);
    if (group.size () >= LEAST_TO_COMBINE) {
      piece = combine_records (group, piece);
      if (group.thread_rank () > 0)
        continue;
    }

    CfBlobsRecord &blob = args.records[root];
    atomicMin (&blob.left, piece.left);
    atomicMax (&blob.right, piece.right);
    atomicMax (&blob.bottom, piece.bottom);
    atomicAdd (&blob.area, piece.area);
    atomicMin (&blob.first, piece.first);
    atomicAdd (&blob.sum_x, piece.sum_x);
    atomicAdd (&blob.sum_y, piece.sum_y);
  }
}
