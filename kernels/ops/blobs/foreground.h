/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels that find or draw the foreground share these definitions with
 * their launcher. */
#pragma once

#include "kernels/device/units.h"
#include "kernels/ops/blobs/plan.h"

#define CF_BLOBS_OTSU_THREADS 1024
/* A block has this many counters in shared memory. */
#define CF_BLOBS_OTSU_COUNTERS (256 * WARP)

/* The kernel resets all but @least_value to zeros. */
typedef struct {
  uint32_t bins[1 << 16];
  uint32_t blocks_done, least_value;
} CfBlobsOtsuState;

/* The gray of Otsu's and the local method is an aligned plane. */
typedef struct {
  CfGrayReader reader;
  const uint32_t *mask;
  int words_per_row;
  CfBlobsOtsuState *state;
} CfBlobsOtsuArguments;

/* A block of the local method's first kernel sums a strip that is this many
 * runs wide, with a thread for each run of each band. */
#define CF_BLOBS_STRIP_RUNS 2
#define CF_BLOBS_MAX_BANDS 512
/* A block of its second kernel has up to this many threads, one for each run of
 * a row. */
#define CF_BLOBS_SPAN_RUNS 256

typedef struct {
  CfGrayReader reader;
  CfBlobsWindow window;
  int padded_width; /* This is the width, rounded up to whole runs. */
  /* The frame has @n_bands bands. The window first enters it @lead_bands bands
   * above its top. */
  int band_rows, n_bands, lead_bands;
  /* A block decides @step columns, and sums @halo more on each side. */
  int step, halo;
  /* For each band, this has the columns' sums for the row above it. */
  uint32_t *columns;
  uint32_t *bits;
  int words_per_row;
} CfBlobsLocalArguments;

/* The other kernels have a thread for each run, in blocks of this size. */
#define CF_BLOBS_BLOCK_RUNS 32
#define CF_BLOBS_BLOCK_ROWS 8

typedef struct {
  CfBlobsColorReader reader;
  CfBlobsColorRange range;
  uint32_t *bits;
  int words_per_row;
} CfBlobsColorArguments;

typedef struct {
  CfGrayWriter writer;
  uint32_t *bits;
  int words_per_row;
} CfBlobsDrawArguments;

/* Returns where prefix sum @index lies in shared memory. A gap after each run
 * spreads the threads over the banks. */
CF_INLINE int
cf_blobs_prefix_place (int index)
{
  return index + (index >> 4);
}

/* Returns the 16 bits of the run at @x in row @y. */
CF_INLINE uint16_t *
cf_blobs_run_bits (uint32_t *bits, int words_per_row, int x, int y)
{
  return (uint16_t *) (bits + y * words_per_row) + x / CF_RUN;
}
