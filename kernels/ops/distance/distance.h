/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each pixel's Euclidean distance to the nearest site. The output is full-range
 * GRAY16_LE or GRAY8, whatever the input's depth, and white without a site. */
#pragma once

#include "kernels/core/call.h"

typedef struct {
  /* A site's BT.601 gray is at least this share of the largest code. */
  double threshold;
  int invert; /* sites are the other pixels */
  double gain; /* multiplies a distance before it is rounded and saturated */
} CfDistanceParams;

CF_DECLARE_OPERATION (distance, CfDistanceParams)
