/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the kernels of all filters over a window agree on with their launchers.
 */
#pragma once

#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/box/plan.h"

/* The kernels for small windows and for regions have blocks of warps that lie
 * above each other. A thread works on a column of 16-byte vectors. */
#define CF_BOX_WARPS 4
#define CF_BOX_WARP_ROWS 4
/* With a small window, the outer lanes only load, for their neighbours. */
#define CF_BOX_WARP_VECTORS 30

/* Kernels skip a bundle of consecutive regions that lies on other rows. */
#define CF_REGION_BUNDLE 32
/* A launch sends this many bundles. */
#define CF_REGION_BATCH 2

typedef struct {
  CfBands bands;
  CfBoxPlane plane[CF_MAX_PLANES];
  int sample_size;
} CfWindowFrame;

typedef struct {
  int count;
  CfRect *regions;
  /* From the first row of each bundle's regions to the last. */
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
