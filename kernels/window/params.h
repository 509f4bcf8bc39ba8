/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The parameters of every window filter begin with a CfWindowParams. */
#pragma once

#include "kernels/core/call.h"

#define CF_WINDOW_MAX_RADIUS 127

typedef struct {
  int radius_x, radius_y; /* The radii are in pixels, and either may be 0. */
  CfBorder border;
  /* If there are regions, the rest of the frame is copied from the input.
   * Regions lie inside the frame and may overlap. A chroma sample is inside a
   * region if any of its pixels is. */
  const CfRect *regions;
  int n_regions;
} CfWindowParams;
