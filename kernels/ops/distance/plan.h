/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends first find each pixel's gap: how many rows away the nearest
 * site of its own column is. The square of the distance at x is then the least
 * gap[i]^2 + (x - i)^2 over the columns i of its row. */
#pragma once

#include "kernels/ops/distance/distance.h"
#include "kernels/pixel/reader.h"

#include <math.h>

/* The least gap of a column without a site. It is longer than the diagonal of
 * any frame, yet its square fits an int. */
#define CF_DISTANCE_NO_SITE 40000

typedef struct {
  CfGrayReader reader;
  uint32_t threshold; /* in the reader's codes */
  bool invert;

  CfPlane out;
  int sample_size; /* of the output */
  uint32_t white;
  double gain;
} CfDistancePlan;

CF_INLINE bool
cf_distance_has_site (uint32_t square)
{
  return square < CF_DISTANCE_NO_SITE * CF_DISTANCE_NO_SITE;
}

/* The output for the @square of a distance to a site. */
CF_INLINE uint32_t
cf_distance_code (int square, double gain, int white)
{
  double code = rint (sqrt ((double) square) * gain);

  return (int) (code < white ? code : white);
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfDistancePlan plan;
  CfScratch columns; /* what is known of the gaps */
  CfScratch rows; /* the device's, if a row does not fit shared memory */
} CfDistanceTask;

extern const CfImplementation cf_distance_cpu, cf_distance_cuda;
#endif
