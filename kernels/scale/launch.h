/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the scale kernels and their launcher agree on.
 *
 * A job is an output plane, or all planes that one packed input is split into.
 * Its rows are a sequence of units, such as an RGB pixel or a YUY2 pair, and
 * each sample of a unit is a slot. A thread keeps to one slot, so that any
 * layout is only data to it. */
#pragma once

#include "kernels/bands.h"
#include "kernels/scale/plan.h"

#define CF_TILE_ROWS 16
#define CF_TILE_THREADS 256
/* Input samples that a tile holds of each row, over all of a job's sources. */
#define CF_TILE_SPAN 768
/* Puts a column of 16-byte pixels in eight rows on different banks. */
#define CF_TILE_PITCH (CF_TILE_SPAN + 4)

#define CF_PASS_THREADS 128

/* The bilinear kernel is built for this many blocks on a multiprocessor. The
 * fewer windows a thread loads from a row, the more rows it takes at once. */
#define CF_BILINEAR_THREADS 128
#define CF_BILINEAR_BLOCKS 8
#define CF_BILINEAR_BATCH(bytes_per_window) (2 * (bytes_per_window))

typedef struct __attribute__ ((aligned (16))) {
  CfPlane out; /* from the slot's first sample on */
  CfFilter filter; /* horizontal */
  CfLevels levels;
  int out_step; /* bytes from a unit to the next */
  int per_unit, phase; /* its pixel is unit * per_unit + phase */
  int left, width;
  int fill;
  int source; /* which of the job's sources, or -1 if all is fill */
  int source_offset, source_step;
  int gain_map; /* which of the arguments', or -1 */
} CfScaleSlot;

typedef struct {
  CfFilter filter; /* vertical */
  int top, rows;
  int units, tile_units; /* in a row of the frame, and of a tile */
  int first_slot, n_slots;
  int first_source, n_sources; /* input planes */
  int source_length; /* samples in a row of each */
} CfScaleJob;

typedef struct {
  CfBands bands;
  int band_rows; /* of the bilinear kernel */
  int n_jobs;
  CfScaleJob job[CF_MAX_PLANES];
  CfScaleSlot slot[4];
  const float *gain_map[2];
  float *between[4]; /* two passes: each slot's frame after the first */
  float in_max, bias;
  int out_max, shift;
  int in_size, out_size; /* bytes of a sample */
  bool in_aligned; /* all planes, to 16 bytes */
  bool out_aligned; /* all planes, to 4 bytes */
  bool has_levels, horizontal_first;
  bool splits; /* a packed input into planes */
  bool plain_words; /* pixels of four bytes keep their layout and values */
  CfPlane in[CF_MAX_PLANES];
} CfScaleArgs;

/* A block's shared memory. */
typedef struct {
  float value[CF_TILE_ROWS][CF_TILE_PITCH];
  /* Arguments are slow to read where a warp's threads read different ones. */
  CfScaleSlot slot[4];
} CfTile;

/* The gain kernel has warps above each other, of 32 vectors by some rows. */
#define CF_GAIN_WARPS 4
#define CF_GAIN_ROWS 2

typedef struct {
  CfPlane in, out;
  int row_bytes, rows;
  int spare; /* the byte that belongs to no pixel, or -1 */
  CfLevels levels[4]; /* of any four samples; their bias is CF_BIAS */
} CfGainPlane;

typedef struct {
  CfBands bands;
  int shift;
  float max_code;
  CfGainPlane plane[CF_MAX_PLANES];
} CfGainArgs;

#ifndef __CUDACC__
/* The filters and gain maps of @plan point into device memory. */
void cf_scale_args_init (CfScaleArgs *args, const CfScalePlan *plan,
    const CfImage *in, const CfImage *out);

/* The units of the widest tile whose input is sure to fit, or 0. */
int cf_scale_job_tile_units (const CfScaleArgs *args, const CfScaleJob *job);

/* How many adjacent output bytes are sure to find two taps each among two
 * aligned words of the input; 0 if a filter has more taps. A 16-bit sample
 * is a window of its own, or gives 0 if tiles suit it better. */
int cf_scale_job_bytes_per_window (
    const CfScaleArgs *args, const CfScaleJob *job);
#endif
