/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the launcher and the kernels agree on. */
#pragma once

#include "kernels/device/units.h"
#include "kernels/ops/match/plan.h"

/* One for each score, and for each bit of a descriptor. */
#define CF_MATCH_THREADS 256
#define CF_MATCH_WARPS (CF_MATCH_THREADS / WARP)

/* The peaks that a block finds. */
#define CF_MATCH_TILE_WIDTH CF_MATCH_ROW_UNIT
#define CF_MATCH_TILE_HEIGHT 32

/* Of peaks, by the cut's score. */
typedef struct __attribute__ ((aligned (8))) {
  uint32_t above, tied;
} CfMatchCounts;

typedef struct {
  uint32_t histogram[CF_MATCH_SCORES]; /* of all peaks */
  CfMatchCut cut;
  CfMatchCounts rows[CF_MAX_SIDE];
} CfMatchTally;

typedef struct {
  CfMatchPlan plan; /* with the area's rectangles on the device */
  CfMatchTally *tally;
  const CfMatchPattern *pattern;
} CfMatchLaunch;
