/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This operation resamples a picture through a map, which says where each point
 * of the output lies in the input. The output has the input's format, and any
 * size. Integer coordinates are the corners of pixels. */
#pragma once

#include "kernels/core/call.h"
#include "kernels/pixel/filter.h"

/* A position is rounded to a multiple of 2^-5 samples, as OpenCV rounds it. */
#define CF_WARP_FRACTION_BITS 5
#define CF_LENS_COEFFICIENTS 8

typedef struct {
  double row[3][3];
} CfHomography;

#define CF_HOMOGRAPHY_IDENTITY \
  ((CfHomography){ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } })

typedef enum {
  CF_LENS_PINHOLE,
  /* The coefficients are OpenCV's k1, k2, p1, p2, k3, k4, k5 and k6. */
  CF_LENS_RATIONAL,
  /* The coefficients are k1 to k4 of OpenCV's fisheye model. */
  CF_LENS_EQUIDISTANT,
} CfLensModel;

/* A lens takes a ray to a point of the sensor, which is measured from the axis
 * in focal lengths. */
typedef struct {
  CfLensModel model;
  double k[CF_LENS_COEFFICIENTS];
  /* The lens shows no ray that is this many radians or more from its axis.
   * Beyond that, its polynomial would fold back into the picture. */
  double max_angle;
} CfLens;

typedef struct {
  /* This takes a point (x, y, 1) of the output to a ray, whose z points
   * forward. */
  CfHomography to_ray;
  CfLens lens;
  /* This takes a point of the sensor to the input. It is affine. */
  CfHomography to_input;
} CfWarpMap;

typedef struct {
  CfWarpMap map;
  CfRect crop; /* Only this part of the input is used. */
  CfScaleMethod method; /* It is nearest, linear or cubic. */
  /* A sample beyond the crop has this ARGB colour, unless @replicates gives it
   * that of the nearest sample. That is only for a map that stays near the
   * crop. */
  uint32_t border_color;
  bool replicates;
} CfWarpParams;

CF_DECLARE_OPERATION (warp, CfWarpParams)

#ifndef __CUDACC__
/* Returns the homography that does @first, and then @second. */
CfHomography cf_homography_then (CfHomography first, CfHomography second);
CfHomography cf_homography_invert (CfHomography homography);
/* Returns the homography that scales each axis, and then shifts. */
CfHomography cf_homography_scale (
    double scale_x, double scale_y, double shift_x, double shift_y);

/* Returns a lens with its max_angle. @k may be NULL for zeros. */
CfLens cf_lens_new (CfLensModel model, const double *k);

/* Returns whether the map is affine. If so, it is stored in @affine. */
bool cf_warp_map_get_affine (const CfWarpMap *map, CfHomography *affine);

/* These move a point from the output to the input, and back. They return false
 * if it has no place there. The point is then still finite, and lies in the
 * direction in which its neighbours have left the picture. */
bool cf_warp_map_to_input (const CfWarpMap *map, double *x, double *y);
bool cf_warp_map_to_output (const CfWarpMap *map, double *x, double *y);
#endif
