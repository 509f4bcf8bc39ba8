/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A filter set holds a task's filters, and rebuilds them only when they
 * change. */
#pragma once

#include "kernels/cuda/table.h"
#include "kernels/pixel/filter.h"

typedef struct {
  CfAxis x, y;
} CfAxisPair;

/* A CfFilterSet must be a member of a task. In each array, the first item is
 * for luma, gray, RGB and alpha, and the second is for chroma. */
typedef struct {
  CfAxisPair axes[2];
  CfScaleMethod method;
  bool for_bytes;

  CfFilterPair filters[2];
  CfScratch tables;
  unsigned serial; /* The serial is above 0, and changes with the tables. */
  CfTable on_device;
} CfFilterSet;

/* Rebuilds the filters if an argument has changed. @for_bytes is passed to
 * cf_filter_build() for the vertical filters only. */
gboolean cf_filter_set_update (CfFilterSet *set, CfTask *task,
    const CfAxisPair axes[2], CfScaleMethod method, bool for_bytes,
    GError **error);

/* Uploads the tables if they have changed, and points @filters at the GPU's
 * copy. @filters must be a copy of the set's filters. */
gboolean cf_filter_set_upload (
    CfFilterSet *set, CfTask *task, CfFilterPair filters[2], GError **error);
