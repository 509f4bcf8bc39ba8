/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/annotate/plan.h"

/* A layer of the grid for each shape. Where shapes overlap, their threads write
 * the same bytes. */
extern "C" __global__ void
cf_annotate_draw (const __grid_constant__ CfDrawing drawing)
{
  const CfRect &bounds = drawing.bounds[blockIdx.z];
  int x = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  int y = 2 * (blockIdx.y * blockDim.y + threadIdx.y);

  if (x < bounds.width && y < bounds.height)
    cf_drawing_draw_quad (&drawing, bounds.x + x, bounds.y + y);
}
