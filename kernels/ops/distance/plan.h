/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends first find each pixel's gap: how many rows away the nearest
 * site of its own column is. The square of the distance at x is then the least
 * gap[i]^2 + (x - i)^2 over the columns i of its row. */
#pragma once

#include "kernels/ops/distance/distance.h"
#include "kernels/pixel/reader.h"

#include <math.h>

/* A column without a site has a gap of at least this many rows. That is longer
 * than the diagonal of any frame, yet its square fits an int. */
#define CF_DISTANCE_NO_SITE 40000

typedef struct {
  CfGrayReader reader;
  /* The threshold as a full-range sample value at the input's depth. */
  uint32_t threshold;
  bool invert;

  CfPlane out;
  int sample_size; /* The size of an output sample, in bytes. */
  uint32_t white;
  double gain;
} CfDistancePlan;

CF_INLINE bool
cf_distance_has_site (uint32_t square)
{
  return square < CF_DISTANCE_NO_SITE * CF_DISTANCE_NO_SITE;
}

/* Returns the output sample for a distance whose square is @square. */
CF_INLINE uint32_t
cf_distance_value (int square, double gain, int white)
{
  double value = rint (sqrt ((double) square) * gain);

  return (int) (value < white ? value : white);
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfDistancePlan plan;
  /* The intermediate results from which the gaps are found. */
  CfScratch columns;
  CfScratch rows; /* Device memory for rows that do not fit shared memory. */
} CfDistanceTask;
#endif
