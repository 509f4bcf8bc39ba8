/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/distance/columns.cuh"
#include "kernels/ops/distance/rows.cuh"

#define MARK_KERNEL(PACKING) \
  CF_KERNEL (cf_distance_mark_##PACKING, CfDistanceArguments, \
      (CF_DISTANCE_MARK_THREADS), mark_sites<CF_PACKING_##PACKING>)

CF_FOR_EACH_PACKING (MARK_KERNEL)

CF_EARLY_KERNEL (cf_distance_link, CfDistanceArguments,
    (CF_DISTANCE_LINK_THREADS), link_bands)

CF_DEVICE void
search_in_shared_memory (const CfDistanceArguments &args)
{
  extern __shared__ uint4 memory[];

  search_row (args, blockIdx.x, memory);
}

CF_DEVICE void
search_in_device_memory (const CfDistanceArguments &args)
{
  for (int y = blockIdx.x; y < args.plan.reader.height; y += gridDim.x) {
    search_row (args, y, (uint4 *) (args.rows + blockIdx.x * args.row_bytes));
    __syncthreads ();
  }
}

CF_EARLY_KERNEL (cf_distance_search_shared, CfDistanceArguments,
    (CF_DISTANCE_MAX_ROW_THREADS), search_in_shared_memory)
CF_EARLY_KERNEL (cf_distance_search, CfDistanceArguments,
    (CF_DISTANCE_MAX_ROW_THREADS), search_in_device_memory)
