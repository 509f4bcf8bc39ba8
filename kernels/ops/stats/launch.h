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

/* What a launch counts for low and high, and for a histogram of shallow codes.
 */
typedef enum {
  CF_COUNT_NOTHING,
  CF_COUNT_CODES,
  CF_COUNT_HIGH_BYTES,
  CF_COUNT_LOW_BYTES,
} CfStatsCounting;

typedef struct {
  CfStatsCounting counting;
  int n_bins, column_bits;
} CfStatsClipping;

/* Sums and extremes that merge by addition and by maximum, starting at zero. */
enum {
  CF_TOTAL_SUM,
  CF_TOTAL_SQUARES,
  CF_TOTAL_DARK,
  CF_TOTAL_BELOW_BRIGHT,
  CF_TOTAL_DIFFERENCES,
  CF_TOTAL_CHANGED,
  CF_TOTAL_MIN,
  CF_TOTAL_MAX,
  CF_N_TOTALS,
};

typedef struct {
  uint32_t high_bytes[CF_STATS_BYTE_BINS];
  uint32_t bins[CF_STATS_BINS];
  uint32_t deep_bins[CF_STATS_MAX_BINS]; /* the histogram of deeper codes */
} CfStatsHistograms;

/* Of an area, in device memory. A measurement's last block puts it back to
 * zeros. */
typedef struct {
  CfStatsHistograms histograms;
  unsigned long long total[CF_N_TOTALS];
  unsigned long long laplacian_sum, laplacian_squares;
  uint32_t blocks_done, padding[3];
} CfStatsState;

/* In pinned memory. The host finds low and high, and takes out the zeros that
 * stand for pixels outside the area. */
typedef struct {
  CfStatsHistograms histograms;
  CfStats stats;
  uint64_t padding;
} CfStatsResult;

/* A block's shared memory. Without clipping it ends after the totals. */
typedef struct {
  unsigned long long total[CF_N_TOTALS][32]; /* of each warp */
  uint32_t counters[(1 << CF_STATS_COUNTER_BITS) + 32];
  uint32_t high_byte[2]; /* of low and high */
} CfStatsShared;

#define CF_STATS_NO_MASK UINT32_MAX

/* An area's bounds are widened to whole runs, in which the samples outside it
 * count as zeros. Blocks of its own stride over those runs. */
typedef struct {
  uint16_t x, y, width, height;
  uint16_t first_block, n_blocks;
  uint32_t mask; /* the index of its first run's, unless it is a rectangle */
  uint32_t kept; /* the index of its first run */
  uint32_t rank[2]; /* how many samples sort before low, and before high */
} CfStatsArea;

CF_INLINE int
cf_stats_runs_per_row (int x, int width)
{
  return (x % CF_RUN + width + CF_RUN - 1) / CF_RUN;
}

typedef struct {
  CfStatsPlan plan;
  CfStatsClipping clipping;
  CfStatsState *states;
  CfStatsResult *results;
  const uint16_t *masks; /* for each run, a bit for each pixel of the area */
  uint8_t *kept; /* the runs of the last frame, channel after channel */
  CfStatsArea areas[CF_STATS_MAX_AREAS];
} CfStatsArguments;
