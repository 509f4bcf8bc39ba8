/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/writer.cuh"

/* cf_gray_copy_row(), with a thread for each vector of the widest plane. */
extern "C" __global__ void
cf_copy (const __grid_constant__ CfGrayWriter writer)
{
  const CfFormat &format = writer.image.format;
  int offset = (blockIdx.x * blockDim.x + threadIdx.x) * VECTOR_BYTES;
  int y = blockIdx.y * blockDim.y + threadIdx.y;

  if (y >= writer.image.height)
    return;

#pragma unroll 1
  for (int plane = 0; plane < format.n_planes; plane++) {
    int y_shift = plane > 0 ? format.component[1].y_shift : 0;

    if (y & y_shift)
      break;
    store_copy (writer, plane, y >> y_shift, offset,
        load_source<4> (writer, plane, y >> y_shift, offset));
  }
}
