/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the Canny kernels and their launcher agree on. */
#pragma once

#include "kernels/device/units.h"
#include "kernels/ops/canny/plan.h"

#define CF_CANNY_BLOCK 128

/* Most kernels give each thread a strip of columns, of which it takes a band of
 * rows. The integer kernels' and the narrow blur's strips are half a run. */
#define CF_CANNY_HALF_RUN 8
#define CF_CANNY_NARROW_RADIUS 4
#define CF_CANNY_NARROW_ROWS 16
#define CF_CANNY_DRAWN_ROWS 4

/* What a block of the wide blur writes. */
#define CF_CANNY_WIDE_COLUMNS 256
#define CF_CANNY_WIDE_ROWS 16

/* Hysteresis gives a warp a square tile, and each lane a row of it. */
#define CF_CANNY_TILE WARP
#define CF_CANNY_LINK_BLOCK 256

enum {
  CF_CANNY_TOP,
  CF_CANNY_BOTTOM,
  CF_CANNY_LEFT,
  CF_CANNY_RIGHT,
  CF_CANNY_SIDES,
};

/* A plane of gray, aligned to 16 bytes. */
typedef struct {
  CfPlane plane;
  int width, height;
  int last_word; /* of a row, the last that holds a pixel */
  /* Selectors for __byte_perm() that make the border. The first gives the word
   * before a row, from its first two. The others give its last word and the one
   * after that, from its last two. */
  uint32_t before_row, row_end, after_row;
} CfCannySource;

/* The pixels along each side of a tile, from the top or the left. */
typedef struct {
  uint32_t pending[CF_CANNY_SIDES], edges[CF_CANNY_SIDES];
} CfCannyRim;

/* A word for each run of each row, padded with zeros to whole tiles' width. Its
 * low field has a bit for each peak, the leftmost lowest, and its high field
 * one for each edge. */
typedef struct {
  uint32_t *words;
  int columns; /* of tiles */
  int height;
} CfCannyBits;

/* Some warps go along a row and others down a tile. So that both touch few
 * cache lines, a tile's words lie together for four rows at a time. */
CF_INLINE uint32_t *
cf_canny_word (const CfCannyBits *bits, unsigned run, unsigned y)
{
  return bits->words +
      ((y / 4 * bits->columns + run / 2) * 8 + y % 4 * 2 + run % 2);
}

typedef struct {
  CfCannySource source;
  CfPlane smoothed;
  CfCannyBlur blur;
  int strips;
  /* The narrow blur's taps as bytes, over three words of a row or ten rows:
   * one set for each place that a pixel can have in a word, or a pair of rows.
   */
  uint32_t row_taps[4][3], column_taps[2][3];
} CfCannyBlurArguments;

typedef struct {
  CfCannySource source;
  CfCannyBits bits;
  int64_t low, high;
  int strips, band_rows;
} CfCannyPeakArguments;

typedef struct {
  CfCannyBits bits;
  CfCannyRim *rims;
  /* A union-find forest. Node 0 stands for all that is an edge, and the pixels
   * of each tile's rim follow. */
  uint32_t *parents;
} CfCannyLinkArguments;

typedef struct {
  CfCannyBits bits;
  int reach_before, reach_after;
  CfGrayWriter writer;
  CfPaint paint;
} CfCannyDrawArguments;
