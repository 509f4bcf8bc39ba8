/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels change the format and the sample values without a resize. The
 * pixels stay in registers until they are written. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/convert/read-runs.cuh"

template <class Reader>
CF_DEVICE void
convert_runs (const CfRunArguments &args)
{
  __shared__ uint4 exchange[CF_CONVERT_WARPS][WARP * RUN / 4];
  const CfConvertPlan &plan = args.plan;
  /* Threads beyond the frame repeat the last run, so that all threads reach the
   * barriers. */
  int x = min ((int) (blockIdx.x * WARP + threadIdx.x) * RUN,
      plan.writer.out.width - RUN);
  int y = min (2 * (int) (blockIdx.y * CF_CONVERT_WARPS + threadIdx.y),
      plan.writer.out.height - 2);
  Runs runs = {};

  stage_palette (plan);
  Reader::read (args, x, y, runs);
  if (plan.palette)
    __syncthreads ();
  tone (plan, Reader::N_COLORS, staged_palette, runs);
  RunWriter<WARP, false>{ plan.writer, args.sizes, runs, x, y,
    exchange[threadIdx.y] }
      .write ();
}

/* Alpha needs more registers, and so leaves room for fewer blocks. */
#define RUN_KERNEL(name, blocks, ...) \
  CF_KERNEL (cf_convert_runs_##name, CfRunArguments, (THREADS, blocks), \
      convert_runs<__VA_ARGS__>)
#define LAYOUT_KERNEL(a, b, c, d) \
  RUN_KERNEL (a##b##c##d, (b) == 4 ? 6 : 8, Components<a, b, c, d>)

CF_FOR_EACH_RUN_LAYOUT (LAYOUT_KERNEL)
RUN_KERNEL (bayer_8, 8, Bayer<1>)
RUN_KERNEL (bayer_16, 8, Bayer<2>)
