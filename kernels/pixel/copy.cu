/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/writer.cuh"

/* cf_gray_copy_row(), with a thread for each vector of the widest plane. */
extern "C" __global__ void
cf_copy (const __grid_constant__ CfGrayWriter writer)
{
  const CfFormat &format = writer.image.format;
  int offset = (blockIdx.x * blockDim.x + threadIdx.x) * VECTOR_BYTES;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  uint32_t code_bits = cf_format_code_bits (&format) *
      (format.sample_size == 1 ? EACH_BYTE : EACH_FIELD);

  if (y >= writer.image.height)
    return;

#pragma unroll 1
  for (int plane = 0; plane < format.n_planes; plane++) {
    int y_shift = plane > 0 ? format.component[1].y_shift : 0;

    if (y & y_shift)
      break;
    Words<4> source = load_source<4> (writer, plane, y >> y_shift, offset);
    store_image (writer, plane, y >> y_shift, offset,
        make_words<4> ([&] (int i) { return source[i] & code_bits; }));
  }
  finish_packed_yuv (writer, offset / 2, VECTOR_BYTES / 2, y);
}
