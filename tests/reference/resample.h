/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Resampling of one component, at the true places of its samples. */
#pragma once

#include "kernels/pixel/filter.h"
#include "kernels/pixel/view.h"
#include "tests/reference/picture.h"

/* Samples along one side of a picture that starts at pixel @start. */
typedef struct {
  int start, length; /* in pixels */
  int shift;
  gboolean cosited;
} RefGrid;

/* Along @axis, 0 or 1, of @rect in a frame of @info. */
RefGrid ref_grid (
    const GstVideoInfo *info, int component, const CfRect *rect, int axis);

/* From the grids across and down @in to those of the output, which start at 0.
 * Returns its samples in rows, neither rounded nor clamped. */
double *ref_resample (const RefComponent *in, const RefGrid from[2],
    CfOrientation orientation, const RefGrid to[2], CfScaleMethod method);
