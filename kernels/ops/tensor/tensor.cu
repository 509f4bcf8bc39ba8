/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A thread for each pixel of each item. */
#include "kernels/device/kernel.cuh"
#include "kernels/device/packed.cuh"
#include "kernels/ops/tensor/plan.h"

CF_DEVICE float
fetch (const CfTensorPlan &plan, int c, int x, int y)
{
  int rgb[3];

  if (!plan.is_mosaic)
    return cf_view_get (&plan.view[c], x, y);
  cf_mosaic_get (&plan.mosaic, &plan.view[c], x, y, rgb);
  return c == 0 ? rgb[0] : c == 1 ? rgb[1] : rgb[2];
}

CF_DEVICE float
resize (const CfTensorPlan &plan, int c, const CfTensorWindow &columns,
    const CfTensorWindow &rows)
{
  /* Columns that share the work of a row's weight. */
  constexpr int GROUP = 4;
  float sum = 0;

  for (int first = 0; first < columns.count; first += GROUP) {
    float down[GROUP] = {};

    for (int k = 0; k < rows.count; k++) {
      float weight = cf_tensor_weight (&rows, plan.method, k);

#pragma unroll
      for (int i = 0; i < GROUP; i++) {
        if (first + i < columns.count)
          down[i] = fmaf (weight,
              fetch (plan, c, columns.first + first + i, rows.first + k),
              down[i]);
      }
    }
#pragma unroll
    for (int i = 0; i < GROUP; i++) {
      if (first + i < columns.count)
        sum = fmaf (
            cf_tensor_weight (&columns, plan.method, first + i), down[i], sum);
    }
  }
  return sum * cf_tensor_norm (&columns, plan.method) *
      cf_tensor_norm (&rows, plan.method);
}

/* The same, with all four loads at once. A missing tap has a weight of 0. */
CF_DEVICE float
resize_linear (const CfView &view, const CfTensorWindow &columns,
    const CfTensorWindow &rows)
{
  const uint8_t *upper = view.origin + rows.first * view.y_step +
      columns.first * (int) view.x_step;
  const uint8_t *lower = upper + (rows.count > 1 ? view.y_step : 0);
  int next = columns.count > 1 ? (int) view.x_step : 0;
  auto mix = [] (float offset, float first, float second) {
    return fmaf (offset, second, (1 - offset) * first);
  };

  return mix (columns.offset, mix (rows.offset, __ldg (upper), __ldg (lower)),
      mix (rows.offset, __ldg (upper + next), __ldg (lower + next)));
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

template <bool IS_LINEAR>
CF_DEVICE void
make_pixel (const CfTensorPlan &plan)
{
  int x = blockIdx.x * blockDim.x + threadIdx.x,
      y = blockIdx.y * blockDim.y + threadIdx.y, item = blockIdx.z;
  const CfTensorSide *sides = plan.sides[item];
  unsigned column = x - sides[0].start, row = y - sides[1].start;
  bool in_picture = column < sides[0].length && row < sides[1].length;
  CfScaleMethod method = IS_LINEAR ? CF_SCALE_LINEAR : plan.method;
  CfTensorWindow columns, rows;
  float codes[3] = {};

  if (x >= plan.width || y >= plan.height)
    return;

#pragma unroll
  for (int c = 0; c < 3; c++) {
    if (!in_picture || c >= plan.n_colors)
      break;
    if (c < 2) {
      columns = cf_tensor_window (&sides[0], &plan.grid[c][0], method, column);
      rows = cf_tensor_window (&sides[1], &plan.grid[c][1], method, row);
    }
    codes[c] = IS_LINEAR ? resize_linear (plan.view[c], columns, rows)
                         : resize (plan, c, columns, rows);
  }

#pragma unroll
  for (int c = 0; c < 3; c++)
    codes[c] = cf_tensor_clamp (codes[c], plan.in_max);

#pragma unroll
  for (int c = 0; c < 3; c++) {
    if (c < plan.n_channels)
      store<IS_LINEAR> (plan, cf_tensor_sample (&plan, item, c, x, y),
          in_picture                ? cf_tensor_channel (&plan, c, codes)
              : item < plan.n_items ? plan.pad[c]
                                    : 0);
  }
}

CF_KERNEL (cf_tensor_linear, CfTensorPlan, (256), make_pixel<true>)
CF_KERNEL (cf_tensor_general, CfTensorPlan, (256), make_pixel<false>)
