/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The edge operation's settings as numbers, and its arithmetic per pixel. */
#pragma once

#include "kernels/edges/edges.h"
#include "kernels/gray/reader.h"
#include "kernels/gray/writer.h"

#include <math.h>
#include <string.h>

#define CF_EDGES_MAX_RADIUS 2

/* Taps by distance from the centre. A derivative's are negative before it. */
typedef struct {
  int smoothing[CF_EDGES_MAX_RADIUS + 1];
  int derivative[CF_EDGES_MAX_RADIUS + 1];
} CfEdgesTaps;

/* The rows or columns that stand in for those outside, from the nearest on. */
typedef struct {
  int before[CF_EDGES_MAX_RADIUS], after[CF_EDGES_MAX_RADIUS];
} CfEdgesBorder;

typedef struct {
  CfGrayReader reader;
  CfGrayWriter writer;
  int radius;
  /* A direction that is left out has taps of zero along rows. */
  CfEdgesTaps along_rows, along_columns;
  CfEdgesBorder border_x, border_y;
  CfEdgesNorm norm;
  float gain;
  CfEdgesOutput output;
  uint32_t threshold; /* the least strength of an edge */
  uint32_t alpha, color[3]; /* of an overlay; the latter in codes */
} CfEdgesPlan;

/* Beyond the largest radius, any index inside will do. */
CF_INLINE int
cf_edges_inside (const CfEdgesBorder *border, int index, int size)
{
  if (index < 0)
    return index == -1 ? border->before[0] : border->before[1];
  if (index >= size)
    return index == size ? border->after[0] : border->after[1];
  return index;
}

/* Rounds a value below 2^23 to even, and leaves it in the low bits. */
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

/* The exact rounded length. The estimate is off by one at most, so what its
 * square lacks is small, and survives arithmetic that wraps around. */
CF_INLINE int
cf_edges_length (int gx, int gy)
{
  float x = gx, y = gy;
  int length = cf_edges_round (cf_edges_rough_sqrt (x * x + y * y)) & 0x7fffff;
  int lack = (int) ((uint32_t) gx * gx + (uint32_t) gy * gy -
      (uint32_t) length * length);

  return length + (lack > length) - (lack < 0 && lack <= -length);
}

/* The strength is in the low 16 bits. */
CF_INLINE uint32_t
cf_edges_apply_gain (float magnitude, float gain, float max_strength)
{
  float scaled = magnitude * gain;

  return cf_edges_round (scaled < max_strength ? scaled : max_strength);
}

CF_INLINE uint32_t
cf_edges_blend (uint32_t code, uint32_t color, uint32_t alpha)
{
  return (color * alpha + code * (255 - alpha) + 127) / 255;
}

#ifndef __CUDACC__
void cf_edges_plan_init (CfEdgesPlan *plan, const CfImage *in,
    const CfImage *out, const CfEdgesParams *params);
#endif
