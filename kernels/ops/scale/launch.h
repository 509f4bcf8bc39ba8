/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the scale kernels and their launcher agree on.
 *
 * The work is cut into parts. A part is one output plane, or all planes that a
 * packed input is split into. A thread keeps to one slot of its part's rows
 * (see pixel/row.h), and a CfScaleSlot tells it all that it needs to know of
 * the formats. */
#pragma once

#include "kernels/device/bands.h"
#include "kernels/ops/scale/plan.h"

#define CF_TILE_ROWS 16
#define CF_TILE_THREADS 256
/* Input samples that a tile holds of each row, over all of a part's sources. */
#define CF_TILE_SPAN 768
/* With this padding, eight threads that read 16 bytes from eight rows hit
 * different banks of shared memory. */
#define CF_TILE_PITCH (CF_TILE_SPAN + 4)

#define CF_PASS_THREADS 128

/* A bilinear thread makes four output bytes of a row. It finds their taps in
 * windows of two aligned input words; the more bytes one window serves, the
 * fewer it loads, and the more rows it takes in a batch. The kernel is built
 * for CF_BILINEAR_BLOCKS blocks on a multiprocessor. */
#define CF_BILINEAR_THREADS 128
#define CF_BILINEAR_BLOCKS 8
#define CF_BILINEAR_BATCH(bytes_per_window) (2 * (bytes_per_window))
/* The nearest kernel has the same blocks. */
#define CF_NEAREST_BATCH 8

typedef struct __attribute__ ((aligned (16))) {
  CfPlane out; /* from the slot's first sample on */
  CfFilter filter; /* horizontal */
  CfLevels levels;
  int out_step; /* bytes from a unit to the next */
  int per_unit, phase; /* its pixel is unit * per_unit + phase */
  int left, width;
  int fill;
  int source; /* which of the part's sources, or -1 if all is fill */
  int source_offset, source_step;
  int gain_map; /* which of the arguments', or -1 */
} CfScaleSlot;

typedef struct {
  CfFilter filter; /* vertical */
  int top, rows;
  int units; /* in a row of the frame */
  int tile_units; /* in a row of a tile, or 0 if no tile fits */
  int first_slot, n_slots;
  int first_source, n_sources; /* input planes */
  int source_length; /* samples in a row of each */
} CfScalePart;

typedef struct {
  CfBands bands;
  int band_rows; /* of the bilinear kernel */
  int n_parts;
  CfScalePart part[CF_MAX_PLANES];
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
  double ratio; /* of the input's width to the picture's */
} CfScaleArguments;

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
  int spare; /* see cf_image_spare_byte() */
  CfLevels levels[4]; /* of any four samples; their bias is CF_BIAS */
} CfGainPlane;

typedef struct {
  CfBands bands;
  int shift;
  float max_code;
  CfGainPlane plane[CF_MAX_PLANES];
} CfGainArguments;

#ifndef __CUDACC__
/* The filters and gain maps of @plan point into device memory. */
void cf_scale_arguments_init (CfScaleArguments *args, const CfScalePlan *plan,
    const CfImage *in, const CfImage *out);

/* How many adjacent output bytes one window of the bilinear kernel serves: 1, 2
 * or 4. 0 if that kernel does not suit the part. */
int cf_scale_part_bytes_per_window (
    const CfScaleArguments *args, const CfScalePart *part);
#endif
