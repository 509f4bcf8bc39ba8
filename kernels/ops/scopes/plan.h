/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends find a pixel's levels and bins with this integer
 * arithmetic. */
#pragma once

#include "kernels/ops/scopes/scopes.h"
#include "kernels/pixel/color.h"
#include "kernels/pixel/view.h"

#define CF_SCOPES_RGB_BITS 14
#define CF_SCOPES_BIN_BITS 23
#define CF_SCOPES_ALL_BINS (CF_SCOPES_BINS * CF_SCOPES_BINS)
#define CF_SCOPES_COLUMN_COUNTS (CF_N_TRACES * CF_SCOPES_LEVELS)

typedef struct {
  CfScopesParams params;
  CfImage in;
  CfView view[3]; /* Gray has only the first. */
  CfPlane out;
  int column_shift, n_columns;

  /* Each row has the weights of a pixel's components, and then a constant. The
   * first matrix gives the differences of red, green and blue from luma. The
   * second gives the bins of Cb and Cr. In gray, only the constants count. */
  int32_t to_rgb[3][4], to_bin[2][4];
} CfScopesPlan;

CF_INLINE int
cf_scopes_clamp (int value, int most)
{
  return value < 0 ? 0 : value > most ? most : value;
}

CF_INLINE int
cf_scopes_level (const CfScopesParams *params, int value)
{
  return cf_scopes_clamp (
      (value - params->base) >> params->shift, CF_SCOPES_LEVELS - 1);
}

/* Returns how far red, green or blue (@c from 0 to 2) lies above luma. */
CF_INLINE int
cf_scopes_difference (const CfScopesPlan *plan, int c, int u, int v)
{
  const int32_t *row = plan->to_rgb[c];

  return ((c == 0 ? 0 : row[1] * u) + row[3] + (c == 2 ? 0 : row[2] * v)) >>
      CF_SCOPES_RGB_BITS;
}

/* Returns a pixel's index among the vectorscope's bins. */
CF_INLINE int
cf_scopes_bin (const CfScopesPlan *plan, bool is_rgb, int a, int b, int c)
{
  int bin[2];

  for (int i = 0; i < 2; i++) {
    const int32_t *row = plan->to_bin[i];
    int sum = is_rgb ? row[0] * a + row[1] * b + row[2] * c
                     : row[1 + i] * (i ? c : b);

    bin[i] = cf_scopes_clamp (
        (sum + row[3]) >> CF_SCOPES_BIN_BITS, CF_SCOPES_BINS - 1);
  }
  return bin[0] * CF_SCOPES_BINS + bin[1];
}

CF_INLINE void
cf_scopes_store (const CfScopesPlan *plan, int row, int index, uint32_t count)
{
  cf_sample_set (plan->out.data + row * plan->out.stride, index, 2,
      count < UINT16_MAX ? count : UINT16_MAX);
}

/* Stores count @index of a column, whose traces follow each other. */
CF_INLINE void
cf_scopes_store_level (
    const CfScopesPlan *plan, int column, int index, uint32_t count)
{
  cf_scopes_store (plan, index / CF_SCOPES_LEVELS * plan->n_columns + column,
      index % CF_SCOPES_LEVELS, count);
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfScopesPlan plan;
  /* On CUDA, the blocks add up the vectorscope here. It is filled with zeros
   * between runs. */
  CfScratch bins;
} CfScopesTask;
#endif
