/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/gray/plan.h"
#include "kernels/pixel/reader.cuh"
#include "kernels/pixel/writer.cuh"

template <CfPacking PACKING>
CF_DEVICE void
convert (const CfGrayReader &reader, const CfGrayWriter &writer)
{
  int x = (blockIdx.x * CF_GRAY_BLOCK_RUNS + threadIdx.x) * CF_RUN;
  int y = blockIdx.y * CF_GRAY_BLOCK_ROWS + threadIdx.y;
  RawRun<PACKING> runs[1];

  if (x >= reader.width || y >= reader.height)
    return;
  load_runs<PACKING> (reader, runs, [&] (int) { return make_int2 (x, y); });
  write_gray (writer, x, y, gray_run<PACKING> (reader, runs[0]));
}

#define GRAY_KERNEL(PACKING) \
  extern "C" __global__ void cf_gray_##PACKING ( \
      const __grid_constant__ CfGrayPlan plan) \
  { \
    convert<CF_PACKING_##PACKING> (plan.reader, plan.writer); \
  }

CF_FOR_EACH_PACKING (GRAY_KERNEL)
