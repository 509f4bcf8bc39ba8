/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions find an output sample's position in the input. Both back ends
 * take the same steps in single precision, and so round alike. No map is
 * stored: computing a position is faster than reading it, and a map that
 * changes with each frame costs nothing more. */
#pragma once

#include "kernels/ops/warp/warp.h"

#include <math.h>
#include <string.h>

#define CF_WARP_ONE (1 << CF_WARP_FRACTION_BITS)
/* A ray that the lens does not show gets this position. */
#define CF_WARP_NOWHERE 0x1p30F

/* Each formula is the cheapest for a kind of map. */
/* clang-format off */
#define CF_FOR_EACH_WARP_FORMULA(X) \
  X (AFFINE) X (PERSPECTIVE) X (POLYNOMIAL) X (RATIONAL) X (EQUIDISTANT)
/* clang-format on */
typedef enum {
  CF_WARP_AFFINE,
  CF_WARP_PERSPECTIVE,
  /* This is a rational lens without k4 to k6, and a view that is only scaled
   * and shifted. It needs no division, and a column shares most of its terms.
   */
  CF_WARP_POLYNOMIAL,
  CF_WARP_RATIONAL,
  CF_WARP_EQUIDISTANT,
} CfWarpFormula;

/* This is a CfWarpMap from the indices of a plane's samples to positions. */
typedef struct {
  /* Without a lens, this includes @to_input. */
  float to_ray[3][3];
  float k[CF_LENS_COEFFICIENTS];
  /* This is the lens's max_angle or, if it is rational, its squared tangent. */
  float limit;
  float to_input[2][3];
} CfWarpLocator;

/* A position counts 1/32 samples from the centre of the first sample. */
typedef struct {
  int x, y;
} CfWarpPosition;

/* This is a position before it is rounded. */
typedef struct {
  float x, y;
  bool is_seen; /* The lens shows the ray. */
} CfWarpPoint;

/* On the GPU, one Newton step rounds the approximation correctly. It leaves out
 * the branch for zeros and denormals, which lie far outside on both back ends.
 */
CF_INLINE float
cf_warp_reciprocal (float value)
{
#ifdef __CUDA_ARCH__
  float near;

  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(near) : "f"(value));
  return fmaf (near, fmaf (-value, near, 1), near);
#else
  return 1 / value;
#endif
}

/* Rounds to nearest by moving the integer into the low bits of a float. Any
 * value beyond 2^22, and NaN, gives a result beyond 2^22. */
CF_INLINE int
cf_warp_round (float value)
{
  float sum = value + 0x1.8p23F;
  uint32_t bits;

  memcpy (&bits, &sum, sizeof bits);
  return (int) (bits - 0x4b400000);
}

/* Returns the angle of a ray from the axis. The polynomial is 4.4.49 of
 * Abramowitz and Stegun; the maths libraries would differ in their last bits.
 */
CF_INLINE float
cf_warp_angle (float radius, float z)
{
  float depth = fabsf (z);
  bool is_wide = radius > depth;
  float t = (is_wide ? depth : radius) *
      cf_warp_reciprocal (is_wide ? radius : depth);
  float s = t * t, sum = fmaf (s, 0.0028662257F, -0.0161657367F);

  sum = fmaf (s, fmaf (s, sum, 0.0429096138F), -0.0752896400F);
  sum = fmaf (s, fmaf (s, sum, 0.1065626393F), -0.1420889944F);
  sum = fmaf (s, fmaf (s, sum, 0.1999355085F), -0.3333314528F);

  float angle = fmaf (s * t, sum, t);
  angle = is_wide ? 1.5707963268F - angle : angle;
  return z < 0 ? 3.1415926536F - angle : angle;
}

CF_INLINE float
cf_warp_dot (const float row[3], float x, float y)
{
  return fmaf (row[1], y, fmaf (row[0], x, row[2]));
}

/* These two move a point to the sensor, and return whether the lens shows it.
 */
CF_INLINE bool
cf_warp_distort (const CfWarpLocator *locator, float *x, float *y)
{
  const float *k = locator->k;
  float s = fmaf (*y, *y, *x * *x);
  float scale = fmaf (fmaf (s, fmaf (s, fmaf (s, k[4], k[1]), k[0]), 1),
      cf_warp_reciprocal (fmaf (s, fmaf (s, fmaf (s, k[7], k[6]), k[5]), 1)),
      fmaf (2 * k[2], *y, 2 * k[3] * *x));

  *x = fmaf (*x, scale, k[3] * s);
  *y = fmaf (*y, scale, k[2] * s);
  return s < locator->limit;
}

CF_INLINE bool
cf_warp_distort_fisheye (
    const CfWarpLocator *locator, float *x, float *y, float z)
{
  const float *k = locator->k;
  /* The small number keeps the ray along the axis from dividing by 0. */
  float radius = sqrtf (fmaf (*y, *y, fmaf (*x, *x, 1e-30F)));
  float angle = cf_warp_angle (radius, z), s = angle * angle;
  float scale = angle * cf_warp_reciprocal (radius) *
      fmaf (s, fmaf (s, fmaf (s, fmaf (s, k[3], k[2]), k[1]), k[0]), 1);

  *x *= scale;
  *y *= scale;
  return angle < locator->limit;
}

/* The terms are grouped so that most depend only on the column, or on nothing.
 */
CF_INLINE CfWarpPoint
cf_warp_locate_upright (const CfWarpLocator *locator, float column, float row)
{
  const float *k = locator->k;
  const float *to_x = locator->to_input[0], *to_y = locator->to_input[1];
  float x = fmaf (locator->to_ray[0][0], column, locator->to_ray[0][2]);
  float y = fmaf (locator->to_ray[1][1], row, locator->to_ray[1][2]);
  float s = fmaf (y, y, x * x);
  float scale = fmaf (2 * k[2], y,
      fmaf (s, fmaf (s, fmaf (s, k[4], k[1]), k[0]), fmaf (2 * k[3], x, 1)));
  CfWarpPoint point = {
    fmaf (to_x[0] * x, scale, fmaf (to_x[0] * k[3], s, to_x[2])),
    fmaf (to_y[1] * y, scale, fmaf (to_y[1] * k[2], s, to_y[2])),
    s < locator->limit,
  };

  return point;
}

/* Returns the place of the sample in @column of @row. */
CF_INLINE CfWarpPoint
cf_warp_locate (const CfWarpLocator *locator, CfWarpFormula formula,
    float column, float row)
{
  const float (*to_ray)[3] = locator->to_ray,
              (*to_input)[3] = locator->to_input;
  float z = cf_warp_dot (to_ray[2], column, row);
  CfWarpPoint p = { cf_warp_dot (to_ray[0], column, row),
    cf_warp_dot (to_ray[1], column, row), true };

  if (formula == CF_WARP_POLYNOMIAL)
    return cf_warp_locate_upright (locator, column, row);
  if (formula == CF_WARP_PERSPECTIVE || formula == CF_WARP_RATIONAL) {
    float scale = cf_warp_reciprocal (z);

    p.x *= scale;
    p.y *= scale;
    p.is_seen = z > 0;
  }
  if (formula < CF_WARP_RATIONAL)
    return p;

  p.is_seen &= formula == CF_WARP_RATIONAL
      ? cf_warp_distort (locator, &p.x, &p.y)
      : cf_warp_distort_fisheye (locator, &p.x, &p.y, z);

  CfWarpPoint moved = { cf_warp_dot (to_input[0], p.x, p.y),
    cf_warp_dot (to_input[1], p.x, p.y), p.is_seen };
  return moved;
}

CF_INLINE CfWarpPosition
cf_warp_position (CfWarpPoint point)
{
  CfWarpPosition position = { cf_warp_round (
                                  point.is_seen ? point.x : CF_WARP_NOWHERE),
    cf_warp_round (point.y) };

  return position;
}

/* Linear interpolation at a whole sample gives the nearest neighbour. */
CF_INLINE int
cf_warp_snap (int coordinate)
{
  return (
      int) (((unsigned) coordinate + CF_WARP_ONE / 2) & ~(CF_WARP_ONE - 1U));
}
