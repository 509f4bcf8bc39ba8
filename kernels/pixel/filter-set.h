/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The filters of a task, which are built anew only when they change. */
#pragma once

#include "kernels/cuda/table.h"
#include "kernels/pixel/filter.h"

typedef struct {
  CfAxis x, y;
} CfAxisPair;

/* A member of a task. Of each array, the first is for luma, gray, RGB and
 * alpha, and the second for subsampled chroma. */
typedef struct {
  CfAxisPair axes[2];
  CfScaleMethod method;
  bool for_bytes;

  CfFilterPair filters[2];
  CfScratch tables;
  unsigned serial; /* above 0, and changes with them */
  CfTable on_device;
} CfFilterSet;

/* With @for_bytes, the vertical filters are as cf_filter_build() says. */
gboolean cf_filter_set_update (CfFilterSet *set, CfTask *task,
    const CfAxisPair axes[2], CfScaleMethod method, bool for_bytes,
    GError **error);

/* Points @filters, which are a copy of the set's, at tables on the device. */
gboolean cf_filter_set_upload (
    CfFilterSet *set, CfTask *task, CfFilterPair filters[2], GError **error);
