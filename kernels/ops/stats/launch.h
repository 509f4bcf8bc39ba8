/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The statistics kernels and their launcher share these definitions. */
#pragma once

#include "kernels/ops/stats/plan.h"

#define CF_STATS_THREADS 512
#define CF_STATS_BLOCKS_PER_MULTIPROCESSOR 2

/* Up to this depth in bits, clipping uses a bin for each sample value. Deeper
 * samples take two launches. The first counts high bytes. The second does the
 * measuring, and counts the low bytes of the samples whose high byte is that of
 * low or of high. */
#define CF_STATS_DIRECT_DEPTH 10
#define CF_STATS_BINS (1 << CF_STATS_DIRECT_DEPTH)
#define CF_STATS_BYTE_BINS 256

/* The histogram of low bytes has 256 bins for low, one bin for all other
 * samples, and then 256 bins for high. */
#define CF_STATS_HIGH_BINS_START (CF_STATS_BYTE_BINS + 1)

/* A block has 2^this counters, and spreads each bin over as many columns as
 * fit. Each lane uses one column, so that even a flat frame causes few
 * conflicts. */
#define CF_STATS_COUNTER_BITS 13

/* This says what a launch counts in order to find low and high, and the
 * histogram of samples up to CF_STATS_DIRECT_DEPTH bits. */
typedef enum {
  CF_COUNT_NOTHING,
  CF_COUNT_VALUES,
  CF_COUNT_HIGH_BYTES,
  CF_COUNT_LOW_BYTES,
} CfStatsCounting;

typedef struct {
  CfStatsCounting counting;
  int n_bins, column_bits;
} CfStatsClipping;

/* These totals start at zero. The sums are merged by addition, and both
 * extremes by taking the maximum of their keys. */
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
  /* The histogram of samples deeper than CF_STATS_DIRECT_DEPTH. */
  uint32_t deep_bins[CF_STATS_MAX_BINS];
} CfStatsHistograms;

/* This is an area's state in device memory. A measurement's last block resets
 * it to zeros. */
typedef struct {
  CfStatsHistograms histograms;
  unsigned long long total[CF_N_TOTALS];
  unsigned long long laplacian_sum, laplacian_squares;
  uint32_t blocks_done, padding[3];
} CfStatsState;

/* This is an area's result in pinned memory. The host finds low and high, and
 * removes the zeros that stand for pixels outside the area. */
typedef struct {
  CfStatsHistograms histograms;
  CfStats stats;
  uint64_t padding;
} CfStatsResult;

/* This is a block's shared memory. A launch that has no histogram allocates
 * only the totals. */
typedef struct {
  unsigned long long total[CF_N_TOTALS][32]; /* There is one for each warp. */
  uint32_t counters[(1 << CF_STATS_COUNTER_BITS) + 32];
  uint32_t high_byte[2]; /* The high bytes of low and of high. */
} CfStatsShared;

#define CF_STATS_NO_MASK UINT32_MAX

/* An area's bounds are widened to whole runs, in which the samples outside the
 * area count as zeros. Each area has its own blocks, which stride over those
 * runs. */
typedef struct {
  uint16_t x, y, width, height;
  uint16_t first_block, n_blocks;
  /* The index of the first run's mask, or CF_STATS_NO_MASK for a rectangle. */
  uint32_t mask;
  uint32_t kept; /* The index of the first run among the kept runs. */
  /* The numbers of samples that sort before low, and before high. */
  uint32_t rank[2];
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
  /* Each run's mask has a bit for each pixel that is in the area. */
  const uint16_t *masks;
  uint8_t *kept; /* The runs of the last frame, channel after channel. */
  CfStatsArea areas[CF_STATS_MAX_AREAS];
} CfStatsArguments;
