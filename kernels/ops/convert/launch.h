/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the convert kernels and their launchers agree on. */
#pragma once

#include "kernels/ops/convert/move.h"

/* In runs and tiles, a thread writes this many pixels of two rows. */
#define CF_CONVERT_RUN 8
#define CF_CONVERT_WARPS 4

typedef struct {
  int row_bytes[CF_MAX_PLANES], rows[CF_MAX_PLANES];
} CfPlaneSizes;

/* The layouts that are read in runs: the bytes of a sample, those from one
 * sample of the first component to the next, the same for the others, and the
 * log2 of their subsampling across. */
/* clang-format off */
#define CF_FOR_EACH_RUN_LAYOUT(X) \
  X (1, 1, 0, 0) X (1, 1, 1, 0) X (1, 1, 1, 1) X (1, 1, 2, 1) \
  X (2, 2, 0, 0) X (2, 2, 2, 0) X (2, 2, 2, 1) X (2, 2, 4, 1) \
  X (1, 2, 4, 1) X (1, 3, 3, 0) X (1, 4, 4, 0)
/* clang-format on */

/* How much the two pixels of a chroma sample take from the sample on their own
 * side. The rest is from the one that they share. */
typedef struct {
  float before, after;
} CfChromaBlend;

typedef struct {
  CfConvertPlan plan;
  CfPlaneSizes sizes; /* of the output */
  CfPlane in[4]; /* each component's plane, from the crop's corner on */
  int offset[4]; /* of its first sample */
  int chroma_y_shift;
  CfChromaBlend across, down;
} CfRunArguments;

#define CF_CONVERT_TILE_WIDTH 64
#define CF_CONVERT_TILE_HEIGHT 32
/* In floats. The padding also keeps a column's vectors in different banks. */
#define CF_CONVERT_TILE_PITCH (CF_CONVERT_TILE_WIDTH + 4)

typedef enum {
  CF_SAMPLES_BYTES,
  CF_SAMPLES_ALIGNED, /* little-endian pairs of bytes, at even addresses */
  CF_SAMPLES_ANY,
} CfSampleKind;

typedef struct {
  CfConvertPlan plan;
  CfPlaneSizes sizes; /* of the output */
  CfSampleKind kind;
  bool transposes;
  bool chroma_repeats; /* in pairs, across the input's rows */
} CfTileArguments;

/* A block moves a patch of these many rows, and columns of words. */
#define CF_CONVERT_MOVE_ROWS 64
#define CF_CONVERT_QUAD_COLUMNS 64
#define CF_CONVERT_PLANE_COLUMNS 32
#define CF_CONVERT_MOVE_WARPS 8

typedef struct {
  CfView from; /* whose origin is a pixel's first byte */
  CfPlane to;
  int width, height;
  bool transposes;
  uint32_t selector; /* for __byte_perm(), with 0xff as the fifth byte */
} CfQuadArguments;

typedef struct {
  CfPlaneMove moves[CF_MAX_PLANES];
  bool transposes;
} CfPlaneArguments;

#define CF_CONVERT_PASS_THREADS 128

/* For a band of the output's rows, from the even row @top. */
typedef struct {
  CfConvertPlan plan;
  int top;
  /* Each component, filtered down: the row before the band, then its own. */
  float *between[4];
} CfPassArguments;
