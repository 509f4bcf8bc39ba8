/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels have a thread for each pixel of each item. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/tensor/plan.h"
#include "kernels/pixel/sampler.cuh"

CF_DEVICE float
fetch (const CfTensorPlan &plan, int c, int x, int y)
{
  int rgb[3];

  if (!plan.is_bayer)
    return cf_view_get (&plan.view[c], x, y);
  cf_bayer_get (&plan.bayer, &plan.view[c], x, y, rgb);
  return c == 0 ? rgb[0] : c == 1 ? rgb[1] : rgb[2];
}

template <bool IS_LINEAR>
CF_DEVICE void
store (const CfTensorPlan &plan, uint8_t *sample, float value)
{
  uint32_t bits = cf_tensor_bits (plan.type, value);

  if (!IS_LINEAR && !plan.is_aligned) {
    for (int i = 0; i < cf_tensor_sample_size (plan.type); i++)
      sample[i] = bits >> 8 * i;
  } else if (plan.type == CF_TENSOR_FLOAT32) {
    *(uint32_t *) sample = bits;
  } else if (plan.type == CF_TENSOR_FLOAT16) {
    *(uint16_t *) sample = bits;
  } else {
    *sample = bits;
  }
}

/* SIZE is the input's sample size in bytes for the linear kernels, and 0 for
 * the general kernel. */
template <int SIZE>
CF_DEVICE void
make_pixel (const CfTensorPlan &plan)
{
  constexpr bool IS_LINEAR = SIZE > 0;
  int x = blockIdx.x * blockDim.x + threadIdx.x,
      y = blockIdx.y * blockDim.y + threadIdx.y, item = blockIdx.z;
  const CfSamplerSide *sides = plan.sides[item];
  unsigned column = x - sides[0].start, row = y - sides[1].start;
  bool in_picture = column < sides[0].length && row < sides[1].length;
  bool resizes = IS_LINEAR ? in_picture : __any_sync (WHOLE_WARP, in_picture);
  CfScaleMethod method = IS_LINEAR ? CF_SCALE_LINEAR : plan.method;
  CfSamplerWindow columns, rows;
  float values[3] = {};

#pragma unroll
  for (int c = 0; c < 3; c++) {
    if (!resizes || c >= plan.n_colors)
      break;
    if (c < 2) {
      columns = cf_sampler_window (
          &sides[0], &plan.grid[c][0], method, in_picture ? column : 0);
      rows = cf_sampler_window (&sides[1], &plan.grid[c][1], method, row);
    }
    values[c] = IS_LINEAR
        ? sample_linear<SIZE> (plan.view[c], columns, rows)
        : sample_with_warp (
              [&] (int u, int v) { return fetch (plan, c, u, v); }, method,
              columns, rows);
  }
  if (x >= plan.width || y >= plan.height)
    return;

#pragma unroll
  for (int c = 0; c < 3; c++)
    values[c] = cf_sampler_clamp (values[c], plan.in_max);

#pragma unroll
  for (int c = 0; c < 3; c++) {
    if (c < plan.n_channels)
      store<IS_LINEAR> (plan, cf_tensor_sample (&plan, item, c, x, y),
          in_picture                ? cf_tensor_channel (&plan, c, values)
              : item < plan.n_items ? plan.pad[c]
                                    : 0);
  }
}

CF_KERNEL (cf_tensor_linear_8, CfTensorPlan, (256), make_pixel<1>)
CF_KERNEL (cf_tensor_linear_16, CfTensorPlan, (256), make_pixel<2>)
CF_KERNEL (cf_tensor_general, CfTensorPlan, (256, 3), make_pixel<0>)
