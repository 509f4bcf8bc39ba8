/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are the edges operation's settings as numbers, and its arithmetic for
 * each pixel. */
#pragma once

#include "kernels/ops/edges/edges.h"
#include "kernels/pixel/levels.h"
#include "kernels/pixel/paint.h"
#include "kernels/pixel/tile.h"

#include <math.h>

/* The taps are indexed by distance from the centre. A derivative's taps are
 * negated before the centre. */
typedef struct {
  int smoothing[CF_HALO_MAX_RADIUS + 1];
  int derivative[CF_HALO_MAX_RADIUS + 1];
} CfEdgesTaps;

typedef struct {
  CfGrayReader reader;
  CfGrayWriter writer;
  int radius;
  /* If only one direction is wanted, the other one's taps in @along_rows are
   * zeros. */
  CfEdgesTaps along_rows, along_columns;
  CfHalo halo_x, halo_y;
  CfEdgesNorm norm;
  float gain;
  CfEdgesOutput output;
  uint32_t threshold; /* The lowest strength that counts as an edge. */
  CfPaint paint; /* The colour of an overlay. */
} CfEdgesPlan;

/* Rounds to the nearest integer, which is left in the low bits; see "Rounding
 * by adding" in docs/packed-arithmetic.md. */
CF_INLINE uint32_t
cf_edges_round (float value)
{
  return cf_float_bits (value + CF_BIAS);
}

/* The result is within two units in the last place. Callers that need more
 * correct it with integers. */
CF_INLINE float
cf_edges_rough_sqrt (float value)
{
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return sqrtf (value);
#endif
}

/* Returns the length of (@gx, @gy), correctly rounded. The float estimate is
 * off by at most one, and comparing squares shows in which direction. The
 * squares may overflow, but their difference is small and so is still
 * correct. */
CF_INLINE int
cf_edges_length (int gx, int gy)
{
  float x = gx, y = gy;
  int length = cf_edges_round (cf_edges_rough_sqrt (x * x + y * y)) & 0x7fffff;
  int remainder = (int) ((uint32_t) gx * gx + (uint32_t) gy * gy -
      (uint32_t) length * length);

  return length + (remainder > length) -
      (remainder < 0 && remainder <= -length);
}

/* Returns a word with the strength in its low 16 bits. */
CF_INLINE uint32_t
cf_edges_apply_gain (float magnitude, float gain, float max_strength)
{
  float scaled = magnitude * gain;

  return cf_edges_round (scaled < max_strength ? scaled : max_strength);
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfEdgesPlan plan;
} CfEdgesTask;
#endif
