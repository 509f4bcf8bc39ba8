/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions resample one component, and respect its chroma siting. */
#pragma once

#include "kernels/pixel/filter.h"
#include "kernels/pixel/view.h"
#include "tests/reference/picture.h"

/* A grid describes the samples along one side of a picture. */
typedef struct {
  int start, length; /* Both are in pixels. */
  int shift;
  gboolean cosited;
} RefGrid;

/* Returns the grid of @rect in a frame of @info. @axis is 0 for x and 1 for y.
 */
RefGrid ref_grid (
    const GstVideoInfo *info, int component, const CfRect *rect, int axis);

/* Resamples @in from the horizontal and vertical grids @from to the grids @to,
 * which start at 0. Returns the samples in rows, neither rounded nor clamped.
 */
double *ref_resample (const RefComponent *in, const RefGrid from[2],
    CfOrientation orientation, const RefGrid to[2], CfScaleMethod method);
