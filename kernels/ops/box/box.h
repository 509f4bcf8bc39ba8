/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The mean of a window, rounded to nearest, on every component. Input and
 * output have one format and size. */
#pragma once

#include "kernels/core/call.h"

#define CF_BOX_MAX_RADIUS 127

typedef struct {
  int radius_x, radius_y; /* in pixels; either may be 0 */
  CfBorder border;
  /* With regions, the rest of the frame is the input. They lie inside the frame
   * and may overlap. A chroma sample is inside if any of its pixels is. */
  const CfRect *regions;
  int n_regions;
} CfBoxParams;

CF_DECLARE_OPERATION (box, CfBoxParams)
