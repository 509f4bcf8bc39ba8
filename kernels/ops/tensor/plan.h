/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of a tensor's samples. Regions change with every frame, so
 * weights are worked out where they are used, and not kept in tables. A
 * component is filtered down, and then across. */
#pragma once

#include "kernels/ops/tensor/tensor.h"
#include "kernels/pixel/view.h"

#include <math.h>

/* One side of an item. */
typedef struct {
  double zoom; /* the frame's pixels for each of the picture's */
  uint16_t crop_start, crop_length, start, length;
} CfTensorSide;

/* A component's samples along that side. */
typedef struct {
  int shift; /* log2 of the subsampling */
  double step; /* 1 / the subsampling */
  double bias; /* samples by which cosited chroma lies early */
} CfTensorGrid;

typedef struct {
  CfView view[3]; /* of the whole frame */
  CfMosaic mosaic;
  bool is_mosaic;
  int n_colors; /* that are read */
  CfTensorGrid grid[2][2]; /* luma and chroma; across and down */
  CfScaleMethod method;

  float in_max;
  float matrix[3][4]; /* from codes to channels, from 0 to 1 */
  float pad[3], gain[3], offset[3];

  CfPlane out;
  int width, height, n_channels, n_items;
  CfTensorType type;
  bool is_planar;
  bool is_aligned; /* each sample lies at a multiple of its size */
  CfTensorSide sides[CF_TENSOR_MAX_ITEMS][2];
} CfTensorPlan;

/* The source samples that one output depends on. */
typedef struct {
  int first, count;
  float offset; /* from the middle of the first to the output's place */
  float ratio; /* source samples for each output */
} CfTensorWindow;

CF_INLINE float
cf_tensor_clamp (float value, float high)
{
  return value < 0 ? 0 : value < high ? value : high;
}

CF_INLINE bool
cf_tensor_has_two_taps (CfScaleMethod method)
{
  return method == CF_SCALE_LINEAR || method == CF_SCALE_NEAREST;
}

/* Of the picture's pixel @index. */
CF_INLINE CfTensorWindow
cf_tensor_window (const CfTensorSide *side, const CfTensorGrid *grid,
    CfScaleMethod method, int index)
{
  int low = side->crop_start >> grid->shift,
      high = (side->crop_start + side->crop_length - 1) >> grid->shift;
  double place =
      ((index + 0.5) * side->zoom + side->crop_start) * grid->step + grid->bias;
  CfTensorWindow window = { 0, 1, 0, (float) (side->zoom * grid->step) };

  /* The small number settles a place on the line between two samples. */
  if (method == CF_SCALE_NEAREST) {
    window.first = place + 1e-9;
    window.first = window.first < high ? window.first : high;
    return window;
  }

  if (method == CF_SCALE_LINEAR) {
    place = place - 0.5 < low ? low : place - 0.5 > high ? high : place - 0.5;
    window.first = place;
    window.count = window.first < high ? 2 : 1;
  } else {
    float reach = method == CF_SCALE_AREA ? (window.ratio + 1) / 2
                                          : (method == CF_SCALE_CUBIC ? 2 : 3) *
            (window.ratio > 1 ? window.ratio : 1);

    place = (place < high + 1 - 1e-6 ? place : high + 1 - 1e-6) - 0.5;
    window.first = place - reach < low ? low : (int) (place - reach) + 1;
    window.count = (place + reach > high ? high : (int) (place + reach)) -
        window.first + 1;
  }
  window.offset = place - window.first;
  return window;
}

/* sin (pi t) / (pi t), for t from 0. The maths libraries of the two back ends
 * would differ in their last bits. */
CF_INLINE float
cf_tensor_sinc (float t)
{
  int whole = t + 0.5F; /* NOLINT(bugprone-incorrect-roundings): t >= 0 */
  float rest = t - whole, square = rest * rest;
  float near = fmaf (square,
      fmaf (square,
          fmaf (square,
              fmaf (square, fmaf (square, -2.3461e-3F, 2.61478e-2F),
                  -1.907518e-1F),
              8.117424e-1F),
          -1.644934F),
      1);

  return whole == 0 ? near : (whole % 2 ? -near : near) * rest / t;
}

/* Of the window's sample @k. Those of two taps add up to 1 already. */
CF_INLINE float
cf_tensor_weight (const CfTensorWindow *window, CfScaleMethod method, int k)
{
  float distance = fabsf (k - window->offset), ratio = window->ratio;

  if (cf_tensor_has_two_taps (method))
    return k ? window->offset : 1 - window->offset;
  if (method == CF_SCALE_AREA)
    return cf_tensor_clamp ((ratio + 1) / 2 - distance, ratio < 1 ? ratio : 1);

  float t = distance * (ratio > 1 ? 1 / ratio : 1);
  if (method == CF_SCALE_LANCZOS)
    return cf_tensor_sinc (t) * cf_tensor_sinc (t * (1 / 3.0F));
  return t < 1 ? (1.5F * t - 2.5F) * t * t + 1
               : ((-0.5F * t + 2.5F) * t - 4) * t + 2;
}

/* What makes a window's weights add up to 1. */
CF_INLINE float
cf_tensor_norm (const CfTensorWindow *window, CfScaleMethod method)
{
  float total = 0;

  if (cf_tensor_has_two_taps (method))
    return 1;
  for (int k = 0; k < window->count; k++)
    total += cf_tensor_weight (window, method, k);
  return 1 / total;
}

/* Channel @c of a pixel whose components have been resized to @codes. */
CF_INLINE float
cf_tensor_channel (const CfTensorPlan *plan, int c, const float codes[3])
{
  const float *row = plan->matrix[c];
  float share = fmaf (row[2], codes[2],
      fmaf (row[1], codes[1], fmaf (row[0], codes[0], row[3])));

  return fmaf (cf_tensor_clamp (share, 1), plan->gain[c], plan->offset[c]);
}

CF_INLINE uint8_t *
cf_tensor_sample (const CfTensorPlan *plan, int item, int c, int x, int y)
{
  int row =
      (plan->is_planar ? item * plan->n_channels + c : item) * plan->height + y;
  int column = plan->is_planar ? x : x * plan->n_channels + c;

  return plan->out.data + row * plan->out.stride +
      column * cf_tensor_sample_size (plan->type);
}

CF_INLINE uint32_t
cf_tensor_bits (CfTensorType type, float value)
{
  CfFloatBits number;

  number.value = value;
  return type == CF_TENSOR_FLOAT32 ? number.bits
      : type == CF_TENSOR_FLOAT16  ? cf_float_to_half (value)
                                   : (uint32_t) (value + 0.5F);
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfTensorPlan plan;
  int batch_size;
  int most_weights; /* on the CPU, of all the windows across one item */
} CfTensorTask;

extern const CfImplementation cf_tensor_cpu, cf_tensor_cuda;
#endif
