/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The convert kernels share these definitions with their launchers. */
#pragma once

#include "kernels/device/bands.h"
#include "kernels/ops/convert/move.h"

#define CF_CONVERT_WARPS 4

/* These layouts can be read in runs. The four numbers are the size of a sample
 * in bytes, the first component's step in bytes, the other components' step in
 * bytes, and the log2 of their horizontal subsampling. */
/* clang-format off */
#define CF_FOR_EACH_RUN_LAYOUT(X) \
  X (1, 1, 0, 0) X (1, 1, 1, 0) X (1, 1, 1, 1) X (1, 1, 2, 1) \
  X (2, 2, 0, 0) X (2, 2, 2, 0) X (2, 2, 2, 1) X (2, 2, 4, 1) \
  X (1, 2, 4, 1) X (1, 3, 3, 0) X (1, 4, 4, 0) X (1, 1, 2, 0) \
  X (2, 4, 8, 1) X (2, 4, 4, 0)
/* clang-format on */

/* Two pixels share a chroma sample. The first gives the previous sample the
 * weight @before, and the second gives the next sample the weight @after. The
 * shared sample has the remaining weight. */
typedef struct {
  float before, after;
} CfChromaBlend;

typedef struct {
  CfConvertPlan plan;
  CfPlaneSizes sizes; /* These are the sizes of the output's planes. */
  CfPlane in[4]; /* Each component's plane starts at the crop's corner. */
  int offset[4]; /* This is the byte offset of each component's first sample. */
  int chroma_y_shift;
  CfChromaBlend across, down;
} CfRunArguments;

#define CF_CONVERT_TILE_WIDTH 64
#define CF_CONVERT_TILE_HEIGHT 32
/* The pitch is in floats. Its padding also keeps a column's vectors in
 * different banks of shared memory. */
#define CF_CONVERT_TILE_PITCH (CF_CONVERT_TILE_WIDTH + 4)

typedef enum {
  CF_SAMPLES_BYTES,
  /* These are 16-bit little-endian samples at even addresses. */
  CF_SAMPLES_ALIGNED,
  CF_SAMPLES_ANY,
} CfSampleKind;

typedef struct {
  CfConvertPlan plan;
  CfPlaneSizes sizes; /* These are the sizes of the output's planes. */
  CfSampleKind kind;
  bool transposes;
  /* If this is set, resampled chroma repeats in pairs along the input's
   * columns. */
  bool chroma_repeats;
} CfTileArguments;

/* A thread makes this many squares of 2x2 pixels, one below the other. */
#define CF_CONVERT_SQUARES 4

/* Chroma that is made from RGB may straddle two squares. A warp's first lane
 * then writes nothing, and only reads for the second. */
#define CF_SQUARE_IDLE_LANES(from_rgb, to_rgb) ((from_rgb) && !(to_rgb) ? 1 : 0)

/* These are for gray and YUV. The numbers are the size of an input sample in
 * bytes, the steps of luma and of chroma in bytes, and 1 for RGB output or 0
 * for YUV. */
/* clang-format off */
#define CF_FOR_EACH_SQUARE_LAYOUT(X) \
  X (1, 1, 0, 1) X (1, 1, 1, 1) X (1, 1, 2, 1) X (1, 2, 4, 1) X (2, 2, 4, 1) \
  X (1, 1, 1, 0) X (1, 1, 2, 0) X (1, 2, 4, 0) X (2, 2, 4, 0)
/* clang-format on */

typedef struct {
  CfConvertPlan plan;
  CfPlane out[3]; /* Each starts at the first sample of its component. */
  int in_offset[3]; /* This is each colour's byte in a pixel of packed RGB. */
} CfSquareArguments;

/* A block moves a patch that has this many rows, and this many words in a
 * row. */
#define CF_CONVERT_MOVE_ROWS 64
#define CF_CONVERT_QUAD_COLUMNS 64
#define CF_CONVERT_PLANE_COLUMNS 32
#define CF_CONVERT_MOVE_WARPS 8

typedef struct {
  CfView from; /* Its origin is the first byte of a pixel. */
  CfPlane to;
  int width, height;
  bool transposes;
  /* This is a selector for __byte_perm(), in which byte 4 is 0xff. */
  uint32_t selector;
} CfQuadArguments;

typedef struct {
  CfPlaneMove moves[CF_MAX_PLANES];
  bool transposes;
} CfPlaneArguments;

/* A word of packed 4:2:2 holds a pair of pixels. Chroma weights and positions
 * are in quarters. */
typedef struct {
  CfUnits luma, chroma; /* The units of chroma are the input's words. */
  CfPlane to;
  int width, height; /* The width is in words. */
  bool transposes, is_chroma_first;
  /* Word x blends the chroma column x << transposes with its two neighbours. */
  int across[3], last_column;
  /* Row y of the output lies at @start + y * @step in the chroma's rows. */
  int start, step, last_row;
} CfPairArguments;

/* A thread applies the maps to this many samples in each of so many rows. */
#define CF_MAPS_SAMPLES 4
#define CF_MAPS_ROWS 4
#define CF_MAPS_THREADS 128

/* This describes one of a thread's samples. */
typedef struct {
  CfLevels levels;
  const float *offsets, *factors; /* Either may be NULL. */
  int width, step; /* These are those of the component; see CfSamples. */
  bool is_alpha;
} CfMappedSample;

typedef struct {
  CfPlane in, out;
  int length, rows; /* The length of a row is in samples. */
  CfMappedSample sample[CF_MAPS_SAMPLES];
} CfMappedPlane;

typedef struct {
  CfMappedPlane plane[CF_MAX_PLANES];
  CfBands bands;
  int shift;
  float bias, max_value;
} CfMapArguments;

#define CF_CONVERT_PASS_THREADS 128

/* These arguments are for one band of the output, which starts at the even row
 * @top. */
typedef struct {
  CfConvertPlan plan;
  int top;
  /* This holds each component after the vertical filter: first the row above
   * the band, and then the band's rows. */
  float *between[4];
} CfPassArguments;
