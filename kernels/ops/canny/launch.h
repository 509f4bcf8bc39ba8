/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The Canny kernels and their launcher share these definitions. */
#pragma once

#include "kernels/device/units.h"
#include "kernels/ops/canny/plan.h"

#define CF_CANNY_BLOCK 128

/* In most kernels, a thread works on one band of rows within a narrow strip of
 * columns. In the integer kernels and the narrow blur, a strip is half a run
 * wide. */
#define CF_CANNY_HALF_RUN 8
#define CF_CANNY_NARROW_RADIUS 4
#define CF_CANNY_NARROW_ROWS 16
#define CF_CANNY_DRAWN_ROWS 4

/* A block of the wide blur writes this many columns and rows. */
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

/* This describes a plane of gray that is aligned to 16 bytes. */
typedef struct {
  CfPlane plane;
  int width, height;
  int last_word; /* The index of the last word in a row that holds a pixel. */
  /* These selectors for __byte_perm() make the border. @before_row gives the
   * word before a row, from its first two words. @row_end gives the row's last
   * word and @after_row the word after that, both from its last two words. */
  uint32_t before_row, row_end, after_row;
} CfCannySource;

/* A rim has a word for each side of a tile, with one bit for each pixel. Bit 0
 * is the top or the leftmost pixel. */
typedef struct {
  uint32_t pending[CF_CANNY_SIDES], edges[CF_CANNY_SIDES];
} CfCannyRim;

/* This bitmap has a word for each run of each row, and is padded with zeros to
 * a whole number of tiles across. The low halfword has a bit for each peak,
 * with the leftmost pixel lowest. The high halfword has a bit for each edge
 * pixel. */
typedef struct {
  uint32_t *words;
  int columns; /* The width in tiles. */
  int height;
} CfCannyBits;

/* Returns the word of @run in row @y. Some warps move along a row and others
 * down a tile. So that both touch few cache lines, a tile's words are stored
 * together for four rows at a time. */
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
  /* These are the narrow blur's taps as bytes, laid over three words of a row
   * or over ten rows. There is one set for each position that a pixel can have
   * in a word, or in a pair of rows. */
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
  /* This is a union-find forest. Node 0 stands for all edge pixels, and the
   * nodes of each tile's rim pixels follow. */
  uint32_t *parents;
} CfCannyLinkArguments;

typedef struct {
  CfCannyBits bits;
  int reach_before, reach_after;
  CfGrayWriter writer;
  CfPaint paint;
} CfCannyDrawArguments;
