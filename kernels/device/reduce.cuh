/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions reduce values across a warp or a grid. */
#pragma once

#include "kernels/device/packed.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

CF_DEVICE auto
this_warp ()
{
  return cg::tiled_partition<WARP> (cg::this_thread_block ());
}

CF_DEVICE uint32_t
warp_sum (uint32_t value)
{
  return cg::reduce (this_warp (), value, cg::plus<uint32_t> ());
}

CF_DEVICE uint32_t
warp_max (uint32_t value)
{
  return cg::reduce (this_warp (), value, cg::greater<uint32_t> ());
}

/* Returns whether this block is the last of the grid to finish. One thread of
 * each block calls it after the block has added to the grid's totals. It also
 * makes the additions of all earlier blocks visible. @blocks_done must start at
 * zero, and is zero again after the last block. */
CF_DEVICE bool
is_last_block (uint32_t *blocks_done, uint32_t n_blocks = gridDim.x)
{
  uint32_t last = n_blocks - 1, done;

  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
               : "=r"(done)
               : "l"(blocks_done), "r"(last)
               : "memory");
  return done == last;
}
