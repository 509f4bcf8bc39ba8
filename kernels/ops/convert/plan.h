/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A conversion resolved into views, filters and a matrix, and the arithmetic
 * that every path does on a pixel.
 *
 * Each component is filtered down and then across, to one value for each pixel
 * of the picture; pixels that share a chroma sample repeat it. Those values are
 * toned, averaged if they make chroma, and go through the matrix. */
#pragma once

#include "kernels/ops/convert/convert.h"
#include "kernels/pixel/levels.h"

/* Three colour values, in the input's codes or the palette's, and alpha. */
typedef struct {
  float value[4];
} CfPixel;

typedef struct {
  CfView view[4];
  CfMosaic mosaic;
  bool is_mosaic, has_chroma;
  int n_colors;
  bool reads_alpha; /* otherwise the output is opaque */
  CfFilterPair filters[2]; /* see cf_convert_filters() */

  float in_max, bias;
  bool overshoots; /* a filter has negative weights */
  bool has_levels;
  CfLevels levels[3];
  const float *gain_map; /* or NULL */
  float to_gray[4]; /* the row of a matrix */
  const uint32_t *palette; /* or NULL */

  float matrix[3][4], alpha_gain, alpha_offset;
  bool is_diagonal; /* the matrix */
  /* The output's chroma is an average of three pixels, not two. */
  bool straddles_x, straddles_y;
  CfImage out;
  CfRect picture;
  float border[4]; /* whole codes */
} CfConvertPlan;

CF_INLINE bool
cf_convert_reads (const CfConvertPlan *plan, int c)
{
  return c < 3 ? c < plan->n_colors : plan->reads_alpha;
}

CF_INLINE const CfFilterPair *
cf_convert_filters (const CfConvertPlan *plan, int c)
{
  return &plan->filters[plan->has_chroma && (c == 1 || c == 2)];
}

/* Whether the output is the cropped and turned input, pixel for pixel. */
CF_INLINE bool
cf_convert_keeps_size (const CfConvertPlan *plan)
{
  const CfFilterPair *filters = &plan->filters[0];

  return filters->x.source_size == plan->out.width &&
      filters->x.size == plan->out.width &&
      filters->y.source_size == plan->out.height &&
      filters->y.size == plan->out.height;
}

CF_INLINE float
cf_convert_saturate (float value, float max_code)
{
  value = value > 0 ? value : 0;
  return value < max_code ? value : max_code;
}

/* Colour @c with its levels applied, and a gain map's @factor unless NULL. */
CF_INLINE float
cf_convert_level (
    const CfConvertPlan *plan, int c, float value, const float *factor)
{
  value = cf_levels_apply (
      plan->levels[c], cf_biased (value, plan->bias, plan->in_max));
  if (factor)
    value = cf_levels_apply_map (plan->levels[c], value, *factor);
  return cf_convert_saturate (value, plan->in_max);
}

CF_INLINE float
cf_convert_mix (const float row[4], float first, float second, float third)
{
  return fmaf (
      row[2], third, fmaf (row[1], second, fmaf (row[0], first, row[3])));
}

/* Which of the palette's colours a pixel takes. */
CF_INLINE uint32_t
cf_convert_gray (
    const CfConvertPlan *plan, float first, float second, float third)
{
  float gray = cf_convert_mix (plan->to_gray, first, second, third);

  return cf_nearest_code (gray, CF_PALETTE_SIZE - 1) & 0xff;
}

/* Output component @c, not yet rounded. */
CF_INLINE float
cf_convert_output (const CfConvertPlan *plan, int c, const CfPixel *pixel)
{
  const float *value = pixel->value;

  return c < 3 ? cf_convert_mix (plan->matrix[c], value[0], value[1], value[2])
               : fmaf (plan->alpha_gain, value[3], plan->alpha_offset);
}

/* The value of a chroma sample that covers two pixels, or that straddles the
 * first of them and so takes in the one @before. */
CF_INLINE float
cf_convert_average (bool straddles, float before, float first, float second)
{
  return (first + (straddles ? (before + second) * 0.5F : second)) * 0.5F;
}

#ifndef __CUDACC__
#include "kernels/pixel/filter-set.h"

typedef struct {
  CfTask task;
  CfConvertPlan plan;
  CfFilterSet filters;
  CfPalette palette;
  uint32_t colors[CF_PALETTE_SIZE];

  /* On CUDA. */
  CfTable device_colors, device_map;
  CfScratch between_passes;
} CfConvertTask;

extern const CfImplementation cf_convert_cpu, cf_convert_cuda;
#endif
