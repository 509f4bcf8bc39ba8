/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes each pixel's Euclidean distance to the nearest site, which is a
 * pixel that passes the threshold. The output is full-range GRAY16_LE or GRAY8,
 * whatever the input's depth. It is white if the frame has no site. */
#pragma once

#include "kernels/core/call.h"

typedef struct {
  /* A pixel is a site if its full-range BT.601 gray is at least this fraction
   * of the largest sample value. */
  double threshold;
  int invert; /* If this is set, the other pixels are the sites. */
  /* A distance in pixels is multiplied by this, then rounded and saturated. */
  double gain;
} CfDistanceParams;

CF_DECLARE_OPERATION (distance, CfDistanceParams)
