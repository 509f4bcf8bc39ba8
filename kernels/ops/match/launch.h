/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The match kernels and their launcher share these definitions. */
#pragma once

#include "kernels/device/units.h"
#include "kernels/ops/match/plan.h"

/* A block has a thread for each score, and for each bit of a descriptor. */
#define CF_MATCH_THREADS 256
#define CF_MATCH_WARPS (CF_MATCH_THREADS / WARP)

/* These are the numbers of peaks with a priority above the cut's, and with
 * exactly that priority. */
typedef struct __attribute__ ((aligned (8))) {
  uint32_t above, tied;
} CfMatchCounts;

typedef struct {
  /* These are the number of peaks at each score in each sector, and the
   * priority of those peaks. A score without peaks has priority 0. */
  uint32_t scores[CF_MATCH_SECTORS][CF_MATCH_SCORES];
  uint8_t priorities[CF_MATCH_SECTORS][CF_MATCH_SCORES];
  /* This is the number of the frame's peaks at each priority. */
  uint32_t histogram[CF_MATCH_SCORES];
  uint32_t n_strong_corners;
  CfMatchCut cut;
  CfMatchCounts rows[CF_MAX_SIDE];
} CfMatchTally;

typedef struct {
  CfMatchPlan plan; /* Its area's rectangles are in device memory. */
  CfMatchTally *tally;
  const CfMatchPattern *pattern;
} CfMatchLaunch;
