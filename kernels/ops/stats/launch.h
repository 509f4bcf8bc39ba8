/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the statistics kernels and their launcher agree on. */
#pragma once

#include "kernels/ops/stats/plan.h"

#define CF_STATS_THREADS 512
#define CF_STATS_BLOCKS_PER_MULTIPROCESSOR 2

/* Codes of up to this depth are clipped with a bin for each. Deeper ones take
 * two launches: the first counts high bytes, and the second, which measures,
 * counts the low bytes that go with the two high bytes that matter. */
#define CF_STATS_DIRECT_DEPTH 10
#define CF_STATS_BINS (1 << CF_STATS_DIRECT_DEPTH)
#define CF_STATS_BYTE_BINS 256

/* Low bytes have the bins of low, a bin for all other samples, then high's. */
#define CF_STATS_HIGH_BINS_START (CF_STATS_BYTE_BINS + 1)

/* A block spreads a bin over as many columns as fit 2^this counters. Each lane
 * keeps to one, so that not even a flat frame causes many conflicts. */
#define CF_STATS_COUNTER_BITS 13

/* Sums and extremes that merge by addition and by maximum, starting at zero. */
enum {
  CF_TOTAL_SUM,
  CF_TOTAL_SQUARES,
  CF_TOTAL_DARK,
  CF_TOTAL_DIFFERENCES,
  CF_TOTAL_MIN,
  CF_TOTAL_MAX,
  CF_N_TOTALS,
};

typedef struct {
  uint32_t high_bytes[CF_STATS_BYTE_BINS];
  uint32_t bins[CF_STATS_BINS];
} CfStatsHistograms;

/* In device memory. A measurement's last block puts it back to zeros. */
typedef struct {
  CfStatsHistograms histograms;
  unsigned long long total[CF_N_TOTALS];
  uint32_t blocks_done;
} CfStatsState;

/* In pinned memory. Finding low and high is left to the host. */
typedef struct {
  CfStatsHistograms histograms;
  CfStats stats;
} CfStatsResult;

/* A block's shared memory. Without clipping it ends after the totals. */
typedef struct {
  unsigned long long total[CF_N_TOTALS][32]; /* of each warp */
  uint32_t counters[(1 << CF_STATS_COUNTER_BITS) + 32];
  uint32_t high_byte[2]; /* of low and high */
} CfStatsShared;

typedef struct {
  CfStatsPlan plan;
  /* The region, widened to whole runs. The samples added count as zeros. */
  int left, runs_per_row;
  uint32_t added_zeros;
  int step_x, step_y; /* from a thread's run to its next */
  CfStatsClipping clipping;
  CfStatsState *state;
  uint8_t *kept; /* the runs of the last frame, channel after channel */
  CfStatsResult *result;
} CfStatsArguments;
