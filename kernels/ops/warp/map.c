/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file evaluates and inverts maps on the host, in double precision. */
#include "kernels/ops/warp/warp.h"

#include <glib.h>
#include <math.h>

#define ANGLE_STEP (G_PI / 1800)
/* A ray that does not point forward counts as pointing forward by this share of
 * its length. */
#define LEAST_DEPTH 1e-4
#define MAX_ITERATIONS 50
#define TOLERANCE 1e-10

typedef struct {
  double x, y, z;
} Vector;

static Vector
multiply (const CfHomography *homography, Vector v)
{
  const double (*row)[3] = homography->row;

  return (Vector){ row[0][0] * v.x + row[0][1] * v.y + row[0][2] * v.z,
    row[1][0] * v.x + row[1][1] * v.y + row[1][2] * v.z,
    row[2][0] * v.x + row[2][1] * v.y + row[2][2] * v.z };
}

CfHomography
cf_homography_then (CfHomography first, CfHomography second)
{
  CfHomography product = { 0 };

  for (int i = 0; i < 9; i++) {
    for (int k = 0; k < 3; k++)
      product.row[i / 3][i % 3] += second.row[i / 3][k] * first.row[k][i % 3];
  }
  return product;
}

CfHomography
cf_homography_invert (CfHomography homography)
{
  double (*row)[3] = homography.row, determinant = 0;
  CfHomography inverse;

  for (int i = 0; i < 9; i++) {
    int y = (i / 3 + 1) % 3, next_y = (y + 1) % 3;
    int x = (i % 3 + 1) % 3, next_x = (x + 1) % 3;

    inverse.row[i % 3][i / 3] =
        row[y][x] * row[next_y][next_x] - row[y][next_x] * row[next_y][x];
  }
  for (int i = 0; i < 3; i++)
    determinant += row[0][i] * inverse.row[i][0];
  for (int i = 0; i < 9; i++)
    inverse.row[i / 3][i % 3] /= determinant;
  return inverse;
}

CfHomography
cf_homography_scale (
    double scale_x, double scale_y, double shift_x, double shift_y)
{
  return (CfHomography){ { { scale_x, 0, shift_x }, { 0, scale_y, shift_y },
      { 0, 0, 1 } } };
}

/* A lens's model is a function of a ray's slope or, for a fisheye, its angle.
 */
static double
argument_at (const CfLens *lens, double angle)
{
  return lens->model == CF_LENS_EQUIDISTANT ? angle : tan (angle);
}

/* Returns the distance from the axis at which a ray meets the sensor, without
 * the tangential distortion. */
static double
radius_at (const CfLens *lens, double argument)
{
  const double *k = lens->k;
  double s = argument * argument;

  if (lens->model == CF_LENS_EQUIDISTANT)
    return argument * (1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3]))));
  return argument * (1 + s * (k[0] + s * (k[1] + s * k[4]))) /
      (1 + s * (k[5] + s * (k[6] + s * k[7])));
}

CfLens
cf_lens_new (CfLensModel model, const double *k)
{
  double end = model == CF_LENS_EQUIDISTANT ? G_PI : G_PI_2, reached = 0;
  CfLens lens = { model };

  for (int i = 0; k && i < CF_LENS_COEFFICIENTS; i++)
    lens.k[i] = k[i];

  /* A fitted rational model often has a pole beside a zero, where the radius
   * dips for a fraction of a degree. Only a longer fall ends the lens. */
  for (int i = 1; (i + 0.5) * ANGLE_STEP < end; i++) {
    double angle = i * ANGLE_STEP;
    double radius = radius_at (&lens, argument_at (&lens, angle));

    if (radius > reached) {
      reached = radius;
      lens.max_angle = angle;
    } else if (angle - lens.max_angle > 30 * ANGLE_STEP) {
      break;
    }
  }
  return lens;
}

static Vector
find_tangential_shift (const CfLens *lens, double x, double y)
{
  double p1 = lens->k[2], p2 = lens->k[3], square = x * x + y * y;

  if (lens->model != CF_LENS_RATIONAL)
    return (Vector){ 0 };
  return (Vector){ 2 * p1 * x * y + p2 * (square + 2 * x * x),
    2 * p2 * x * y + p1 * (square + 2 * y * y) };
}

/* Divides by z, and returns whether that was positive. */
static bool
flatten (Vector *v)
{
  double least = LEAST_DEPTH * hypot (v->x, v->y) + G_MINDOUBLE;
  double depth = v->z > 0 ? v->z : least;
  bool is_in_front = v->z > 0;

  *v = (Vector){ v->x / depth, v->y / depth, 1 };
  return is_in_front;
}

/* Replaces a ray with its point on the sensor. */
static bool
project (const CfLens *lens, Vector *v)
{
  if (lens->model == CF_LENS_PINHOLE)
    return flatten (v);

  double length = MAX (hypot (v->x, v->y), 1e-100);
  double angle = atan2 (length, v->z);
  double argument = argument_at (lens, MIN (angle, lens->max_angle));
  double radius = radius_at (lens, argument);
  double x = v->x / length, y = v->y / length;
  Vector shift = find_tangential_shift (lens, argument * x, argument * y);

  *v = (Vector){ radius * x + shift.x, radius * y + shift.y, 1 };
  return angle < lens->max_angle;
}

/* Returns by how much a ray of this @argument lands further out than @point,
 * and sets the only @direction in which it can land in line with it. The
 * tangential shift is (p2, p1) times the squared slope, plus a part along the
 * ray. */
static double
find_excess (
    const CfLens *lens, Vector point, double argument, Vector *direction)
{
  double square = lens->model == CF_LENS_RATIONAL ? argument * argument : 0;
  double shift_x = square * lens->k[3], shift_y = square * lens->k[2];
  double x = point.x - shift_x, y = point.y - shift_y;
  double length = MAX (hypot (x, y), 1e-100);

  *direction = (Vector){ x / length, y / length };
  return radius_at (lens, argument) - length +
      2 * (shift_x * direction->x + shift_y * direction->y);
}

/* Replaces a point of the sensor with its ray, by Newton's method within a
 * bracket. */
static bool
unproject (const CfLens *lens, Vector *v)
{
  if (lens->model == CF_LENS_PINHOLE)
    return true;

  Vector direction;
  double low = 0, high = argument_at (lens, lens->max_angle), step = 1e-6;
  double argument = MIN (hypot (v->x, v->y), high / 2);
  bool is_seen = false;

  for (int i = 0; i < MAX_ITERATIONS; i++) {
    double ahead = find_excess (lens, *v, argument + step, &direction);
    double excess = find_excess (lens, *v, argument, &direction);

    if ((is_seen = fabs (excess) < TOLERANCE))
      break;
    *(excess > 0 ? &high : &low) = argument;

    /* No step may leap far out, where the tangential terms swamp the rest. */
    double reach = MIN (high, 2 * low + 1);
    argument -= excess * step / (ahead - excess);
    if (!(argument > low && argument < reach))
      argument = (low + reach) / 2;
  }

  bool is_fisheye = lens->model == CF_LENS_EQUIDISTANT;
  double length = is_fisheye ? sin (argument) : argument;
  *v = (Vector){ length * direction.x, length * direction.y,
    is_fisheye ? cos (argument) : 1 };
  return is_seen;
}

bool
cf_warp_map_get_affine (const CfWarpMap *map, CfHomography *affine)
{
  const double *depth = map->to_ray.row[2];

  /* Rounding leaves traces of a perspective in a parallelogram's homography. */
  if (map->lens.model != CF_LENS_PINHOLE ||
      (fabs (depth[0]) + fabs (depth[1])) * CF_MAX_SIDE >= 1e-9 * depth[2])
    return false;

  CfHomography flat = CF_HOMOGRAPHY_IDENTITY;
  for (int i = 0; i < 6; i++)
    flat.row[i / 3][i % 3] = map->to_ray.row[i / 3][i % 3] / depth[2];
  *affine = cf_homography_then (flat, map->to_input);
  return true;
}

bool
cf_warp_map_to_input (const CfWarpMap *map, double *x, double *y)
{
  Vector v = multiply (&map->to_ray, (Vector){ *x, *y, 1 });
  bool is_seen = project (&map->lens, &v);

  v = multiply (&map->to_input, v);
  *x = v.x;
  *y = v.y;
  return is_seen;
}

bool
cf_warp_map_to_output (const CfWarpMap *map, double *x, double *y)
{
  CfHomography to_sensor = cf_homography_invert (map->to_input);
  CfHomography to_output = cf_homography_invert (map->to_ray);
  Vector v = multiply (&to_sensor, (Vector){ *x, *y, 1 });
  bool is_seen = unproject (&map->lens, &v);

  v = multiply (&to_output, v);
  is_seen &= flatten (&v);
  *x = v.x;
  *y = v.y;
  return is_seen;
}
