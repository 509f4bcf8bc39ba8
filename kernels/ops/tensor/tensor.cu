/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A thread for each pixel of each item. */
#include "kernels/device/kernel.cuh"
#include "kernels/device/reduce.cuh"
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

/* For a whole warp, whose pixels lie in one row: each lane works out the weight
 * of one of the source's rows for all. */
CF_DEVICE float
resize (const CfTensorPlan &plan, int c, const CfTensorWindow &columns,
    const CfTensorWindow &rows)
{
  constexpr int GROUP = 4; /* columns in flight */
  int most_columns = warp_max (columns.count);
  float sum = 0, total_across = 0, total_down = 0;

  for (int first = 0; first < most_columns; first += GROUP) {
    float down[GROUP] = {}, weights = 0;

    total_down = 0;
    for (int k = 0; k < rows.count; k++) {
      if (k % WARP == 0)
        weights = cf_tensor_weight (&rows, plan.method, k + threadIdx.x);

      float weight = __shfl_sync (WHOLE_WARP, weights, k % WARP);
      total_down += weight;
#pragma unroll
      for (int i = 0; i < GROUP; i++)
        down[i] = fmaf (weight,
            fetch (plan, c, columns.first + min (first + i, columns.count - 1),
                rows.first + k),
            down[i]);
    }
#pragma unroll
    for (int i = 0; i < GROUP; i++) {
      if (first + i < columns.count) {
        float weight = cf_tensor_weight (&columns, plan.method, first + i);

        total_across += weight;
        sum = fmaf (weight, down[i], sum);
      }
    }
  }
  return cf_tensor_has_two_taps (plan.method)
      ? sum
      : sum * (1 / total_across) * (1 / total_down);
}

/* The same, with all four loads at once. A missing tap has a weight of 0. */
template <int SIZE>
CF_DEVICE float
resize_linear (const CfView &view, const CfTensorWindow &columns,
    const CfTensorWindow &rows)
{
  const uint8_t *upper = view.origin + rows.first * view.y_step +
      columns.first * (int) view.x_step;
  const uint8_t *lower = upper + (rows.count > 1 ? view.y_step : 0);
  int next = columns.count > 1 ? (int) view.x_step : 0;
  auto get = [&] (const uint8_t *sample) {
    return SIZE == 1 ? __ldg (sample) : cf_view_code (&view, sample);
  };
  auto mix = [] (float offset, float first, float second) {
    return fmaf (offset, second, (1 - offset) * first);
  };

  return mix (columns.offset, mix (rows.offset, get (upper), get (lower)),
      mix (rows.offset, get (upper + next), get (lower + next)));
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

/* Linear kernels are for one size of sample, and the general one has 0. */
template <int SIZE>
CF_DEVICE void
make_pixel (const CfTensorPlan &plan)
{
  constexpr bool IS_LINEAR = SIZE > 0;
  int x = blockIdx.x * blockDim.x + threadIdx.x,
      y = blockIdx.y * blockDim.y + threadIdx.y, item = blockIdx.z;
  const CfTensorSide *sides = plan.sides[item];
  unsigned column = x - sides[0].start, row = y - sides[1].start;
  bool in_picture = column < sides[0].length && row < sides[1].length;
  bool resizes = IS_LINEAR ? in_picture : __any_sync (WHOLE_WARP, in_picture);
  CfScaleMethod method = IS_LINEAR ? CF_SCALE_LINEAR : plan.method;
  CfTensorWindow columns, rows;
  float codes[3] = {};

#pragma unroll
  for (int c = 0; c < 3; c++) {
    if (!resizes || c >= plan.n_colors)
      break;
    if (c < 2) {
      columns = cf_tensor_window (
          &sides[0], &plan.grid[c][0], method, in_picture ? column : 0);
      rows = cf_tensor_window (&sides[1], &plan.grid[c][1], method, row);
    }
    codes[c] = IS_LINEAR ? resize_linear<SIZE> (plan.view[c], columns, rows)
                         : resize (plan, c, columns, rows);
  }
  if (x >= plan.width || y >= plan.height)
    return;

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

CF_KERNEL (cf_tensor_linear_8, CfTensorPlan, (256), make_pixel<1>)
CF_KERNEL (cf_tensor_linear_16, CfTensorPlan, (256), make_pixel<2>)
CF_KERNEL (cf_tensor_general, CfTensorPlan, (256, 3), make_pixel<0>)
