/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Filters of any length: down into rows of floats, and then the rest. */
#pragma once

#include "kernels/ops/convert/pixel.cuh"
#include "kernels/pixel/filter.cuh"

/* The grid's y is the row, and its z the component. */
CF_DEVICE void
first_pass (const CfPassArguments &args)
{
  const CfConvertPlan &plan = args.plan;
  int c = blockIdx.z, x = blockIdx.x * blockDim.x + threadIdx.x;
  const CfFilterPair &filters = *cf_convert_filters (&plan, c);
  int y = in_picture (
      args.top - 1 + blockIdx.y, plan.picture.y, plan.picture.height);

  if (!cf_convert_reads (&plan, c) || x >= filters.x.source_size)
    return;
  args.between[c][blockIdx.y * filters.x.source_size + x] =
      apply_filter (filters.y, y, [&] (int row) {
        int rgb[3];

        if (!plan.is_mosaic)
          return (float) cf_view_get (&plan.view[c], x, row);
        cf_mosaic_get (&plan.mosaic, plan.view, x, row, rgb);
        return (float) (c == 0 ? rgb[0] : c == 1 ? rgb[1] : rgb[2]);
      });
}

/* The toned pixel of the picture that is nearest to this one of the frame. */
static __device__ __noinline__ CfPixel
finish_pixel (const CfPassArguments &args, int x, int y)
{
  const CfConvertPlan &plan = args.plan;
  const CfRect &picture = plan.picture;
  int column = in_picture (x, picture.x, picture.width),
      row = in_picture (y, picture.y, picture.height);
  CfPixel pixel[1] = {};

#pragma unroll
  for (int c = 0; c < 4; c++) {
    if (!cf_convert_reads (&plan, c))
      continue;

    const CfFilter &filter = cf_convert_filters (&plan, c)->x;
    const float *line =
        args.between[c] + (y - args.top + 1) * filter.source_size;
    float value =
        apply_filter (filter, column, [&] (int i) { return line[i]; });

    pixel->value[c] = plan.overshoots
        ? cf_convert_saturate (
              value, c < 3 ? plan.in_max : plan.view[c].max_code)
        : value;
  }
  tone (plan, plan.n_colors, plan.palette, pixel,
      plan.gain_map ? plan.gain_map + (picture.y + row) * plan.out.width +
              picture.x + column
                    : nullptr);
  return *pixel;
}

/* A square of four pixels at even coordinates of the frame, in raster order. */
struct Square {
  int x, y;
  CfPixel pixel[4];
  CfPixel chroma[2]; /* for each row, or with 4:2:0 the first for both */
};

/* Of component @c, for the pixel at (@x, @y) of the frame. */
CF_DEVICE uint32_t
output_code (
    const CfConvertPlan &plan, int c, const CfPixel &pixel, int x, int y)
{
  const CfRect &picture = plan.picture;
  int code = round_to_int (cf_convert_output (&plan, c, &pixel));

  if ((unsigned) (x - picture.x) >= (unsigned) picture.width ||
      (unsigned) (y - picture.y) >= (unsigned) picture.height)
    return plan.border[c];
  return max (min (code, cf_component_max_code (&plan.out.format, c)), 0);
}

/* Writes the samples that begin at pixel @i of @square. */
CF_DEVICE void
write_pixel (const CfConvertPlan &plan, const Square &square, int i)
{
  const CfImage &out = plan.out;
  const CfFormat &format = out.format;
  int x = square.x + i % 2, y = square.y + i / 2;
  bool has_spare = format.n_planes == 1 && format.component[1].x_shift;
  uint32_t fields = 0;

  if (y >= out.height || (x == out.width && !has_spare))
    return;
#pragma unroll
  for (int c = 0; c < 4; c++) {
    const CfComponent &place = format.component[c];

    if (c >= format.n_components || x & place.x_shift || y & place.y_shift)
      continue;

    uint32_t code = x == out.width
        ? 0
        : output_code (plan, c,
              place.x_shift ? square.chroma[i / 2] : square.pixel[i], x, y);
    if (format.in_fields)
      fields |= code << format.depth * place.offset;
    else
      cf_format_store (&format,
          cf_component_row (&out, c, y >> place.y_shift) +
              (x >> place.x_shift) * place.step,
          code);
  }
  if (format.in_fields)
    store_unaligned (plane_row (out.plane[0], y) + 4 * x, 4, { fields });
}

CF_DEVICE void
second_pass (const CfPassArguments &args)
{
  const CfConvertPlan &plan = args.plan;
  Square square = { 2 * (int) (blockIdx.x * blockDim.x + threadIdx.x),
    args.top + 2 * (int) blockIdx.y };
  auto chroma_of = [&] (const CfPixel &first, const CfPixel &second, int y) {
    return plan.straddles_x
        ? average (first, second, true, finish_pixel (args, square.x - 1, y))
        : average (first, second);
  };

  if (square.x >= plan.out.width)
    return;
#pragma unroll
  for (int i = 0; i < 4; i++)
    square.pixel[i] = finish_pixel (args, square.x + i % 2, square.y + i / 2);
#pragma unroll
  for (int i = 0; i < 2; i++)
    square.chroma[i] =
        chroma_of (square.pixel[2 * i], square.pixel[2 * i + 1], square.y + i);

  if (plan.out.format.component[1].y_shift) {
    CfPixel above = {};

    if (plan.straddles_y)
      above = chroma_of (finish_pixel (args, square.x, square.y - 1),
          finish_pixel (args, square.x + 1, square.y - 1), square.y - 1);
    square.chroma[0] =
        average (square.chroma[0], square.chroma[1], plan.straddles_y, above);
  }
#pragma unroll
  for (int i = 0; i < 4; i++)
    write_pixel (plan, square, i);
}
