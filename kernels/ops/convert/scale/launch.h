/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The resize kernels share these definitions with their launchers.
 *
 * The work is divided into parts. A part is one output plane, or all the planes
 * that a packed input is split into. A thread works on one slot of its part's
 * rows (see pixel/row.h), and a CfScaleSlot tells it all that it needs to know
 * about the formats. */
#pragma once

#include "kernels/device/bands.h"
#include "kernels/ops/convert/scale/plan.h"

#define CF_TILE_ROWS 16
#define CF_TILE_THREADS 256
/* A tile holds this many input samples of each row, summed over all of a part's
 * sources. */
#define CF_TILE_SPAN 768
/* With this padding, eight threads that read 16 bytes from eight rows hit
 * different banks of shared memory. */
#define CF_TILE_PITCH (CF_TILE_SPAN + 4)

/* A thread of the bilinear kernel computes four output bytes of a row. It finds
 * their taps in windows of two aligned input words. The more bytes one window
 * serves, the fewer windows it loads, and the more rows it takes in a batch.
 * The kernel is compiled for CF_BILINEAR_BLOCKS blocks per multiprocessor. */
#define CF_BILINEAR_THREADS 128
#define CF_BILINEAR_BLOCKS 8
#define CF_BILINEAR_BATCH(bytes_per_window) (2 * (bytes_per_window))
/* The nearest kernel has the bilinear kernel's block size, and takes this many
 * rows in a batch. */
#define CF_NEAREST_BATCH 8

typedef struct __attribute__ ((aligned (16))) {
  CfPlane out; /* The plane starts at the slot's first sample. */
  CfFilter filter; /* This is the horizontal filter. */
  CfLevels levels;
  int out_step; /* Consecutive units lie this many bytes apart. */
  int per_unit, phase; /* The slot's column is unit * per_unit + phase. */
  int left, width;
  int fill;
  /* This indexes the part's sources. It is -1 if every sample is @fill. */
  int source;
  int source_offset, source_step;
  int gain_map; /* This indexes the arguments' gain maps, or is -1. */
  /* If this stands beside @levels, nvcc makes the bilinear kernel for planes a
   * tenth longer. */
  float bias;
} CfScaleSlot;

typedef struct {
  CfFilter filter; /* This is the vertical filter. */
  int top, rows;
  int units; /* A row of the frame has this many units. */
  /* A row of a tile has this many units. It is 0 if no tile fits. */
  int tile_units;
  int first_slot, n_slots;
  int first_source, n_sources; /* The sources are input planes. */
  int source_length; /* A row of each source has this many samples. */
} CfScalePart;

typedef struct {
  CfBands bands;
  /* This is the height of a band in the bilinear and nearest kernels. */
  int band_rows;
  int n_parts;
  CfScalePart part[CF_MAX_PLANES];
  CfScaleSlot slot[4];
  const float *gain_map[2];
  float in_max, depth_gain, depth_offset;
  int out_max, shift;
  int in_size, out_size; /* These are the sample sizes in bytes. */
  bool in_aligned; /* All input rows are aligned to 16 bytes. */
  bool out_aligned; /* All output rows are aligned to 4 bytes. */
  bool has_levels;
  bool splits; /* A packed input is split into planes. */
  /* Pixels have four bytes, keep their layout, and have no levels applied. */
  bool plain_words;
  CfPlane in[CF_MAX_PLANES];
  double ratio; /* This is the input's width divided by the picture's. */
} CfScaleArguments;

/* This is the shared memory of one block. */
typedef struct {
  float value[CF_TILE_ROWS][CF_TILE_PITCH];
  /* The slots are copied here, because kernel arguments are slow to read when
   * the threads of a warp read different ones. */
  CfScaleSlot slot[4];
} CfTile;

/* The warps of the gain kernel are stacked vertically. Each covers 32 vectors
 * in each of CF_GAIN_ROWS rows. */
#define CF_GAIN_WARPS 4
#define CF_GAIN_ROWS 2

typedef struct {
  CfPlane in, out;
  int row_bytes, rows;
  int spare; /* See cf_image_spare_byte(). */
  /* The levels repeat every four samples. Their bias is CF_BIAS. */
  CfLevels levels[4];
} CfGainRows;

typedef struct {
  CfBands bands;
  int shift;
  float max_value;
  CfGainRows plane[CF_MAX_PLANES];
} CfGainArguments;

#ifndef __CUDACC__
/* The filters and gain maps of @plan point into device memory. */
void cf_scale_arguments_init (CfScaleArguments *args, const CfScalePlan *plan,
    const CfImage *in, const CfImage *out);

/* Returns how many adjacent output bytes one window of the bilinear kernel
 * serves: 1, 2 or 4. Returns 0 if that kernel does not suit the part. */
int cf_scale_part_bytes_per_window (
    const CfScaleArguments *args, const CfScalePart *part);
#endif
