/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels of all window filters share these definitions with their
 * launchers. */
#pragma once

#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/window/plan.h"

/* In the kernels for small windows and for regions, the warps of a block are
 * stacked vertically. A thread works on a column of 16-byte vectors. */
#define CF_WINDOW_WARPS 4
#define CF_WINDOW_WARP_ROWS 4
/* With a small window, the first and last lane of a warp only load data for
 * their neighbours, so a warp writes this many vectors of a row. */
#define CF_WINDOW_WARP_VECTORS 30

/* A bundle is this many consecutive regions. A warp skips a whole bundle that
 * does not touch its rows. */
#define CF_REGION_BUNDLE 32
/* One launch of cf_regions_store uploads this many bundles. */
#define CF_REGION_BATCH 2

typedef struct {
  CfBands bands;
  CfWindowPlane plane[CF_MAX_PLANES];
  int sample_size;
} CfWindowFrame;

typedef struct {
  int count;
  CfRect *regions;
  /* Each of these spans the rows that one bundle's regions cover. */
  CfRect *bundle_rows;
} CfRegionList;

typedef struct {
  CfWindowFrame frame;
  CfRegionList list;
} CfRestoreArguments;

typedef struct {
  CfRegionList to;
  CfRect regions[CF_REGION_BATCH * CF_REGION_BUNDLE];
  CfRect bundle_rows[CF_REGION_BATCH];
} CfRegionBatch;
