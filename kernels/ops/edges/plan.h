/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The edge operation's settings as numbers, and its arithmetic per pixel. */
#pragma once

#include "kernels/ops/edges/edges.h"
#include "kernels/pixel/paint.h"
#include "kernels/pixel/tile.h"

#include <math.h>
#include <string.h>

/* Taps by distance from the centre. A derivative's are negative before it. */
typedef struct {
  int smoothing[CF_HALO_MAX_RADIUS + 1];
  int derivative[CF_HALO_MAX_RADIUS + 1];
} CfEdgesTaps;

typedef struct {
  CfGrayReader reader;
  CfGrayWriter writer;
  int radius;
  /* A direction that is left out has taps of zero along rows. */
  CfEdgesTaps along_rows, along_columns;
  CfHalo halo_x, halo_y;
  CfEdgesNorm norm;
  float gain;
  CfEdgesOutput output;
  uint32_t threshold; /* the least strength of an edge */
  CfPaint paint; /* of an overlay */
} CfEdgesPlan;

/* Rounds to the nearest integer, which is left in the low bits; see "Rounding
 * by adding" in docs/packed-arithmetic.md. */
CF_INLINE uint32_t
cf_edges_round (float value)
{
  float shifted = value + 0x1p23F;
  uint32_t bits;

  memcpy (&bits, &shifted, sizeof bits);
  return bits;
}

/* Within two units of the last place. Callers correct it with integers. */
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

/* The length of (@gx, @gy), rounded exactly. The float estimate is at most one
 * off, and comparing squares says which way. The squares may overflow, but
 * their difference is small, so it is right all the same. */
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

/* The strength is in the low 16 bits. */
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

extern const CfImplementation cf_edges_cpu, cf_edges_cuda;
#endif
