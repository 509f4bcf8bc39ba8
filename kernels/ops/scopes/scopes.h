/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Counts a frame's pixels for a waveform, an RGB parade and a vectorscope.
 *
 * The output is a GRAY16_LE image of counts, which saturate at 65535. Each of
 * four traces has a row for every column of the waveform, with a count for each
 * level. The vectorscope follows, with a row for each bin of Cb, and in it a
 * count for each bin of Cr. All other counts are 0. */
#pragma once

#include "kernels/core/call.h"

#define CF_SCOPES_LEVELS 256
#define CF_SCOPES_MAX_COLUMNS 320

/* The vectorscope has this many bins along each axis, and gray is in the middle
 * one. With more, the counts would not fit into a block's shared memory. */
#define CF_SCOPES_BINS 119
/* Cb and Cr run from -0.5 to 0.5 over this many bins. */
#define CF_SCOPES_BINS_PER_UNIT 112

typedef enum {
  CF_SCOPE_WAVEFORM = 1 << 0,
  CF_SCOPE_PARADE = 1 << 1,
  /* It counts each pair of chroma samples once, or else each pixel. */
  CF_SCOPE_VECTORSCOPE = 1 << 2,
} CfScopes;

/* RGB has the luma and chroma of BT.601. YUV has red, green and blue in the
 * range of its luma, so colours outside the gamut lie beyond black or white. */
typedef enum {
  CF_TRACE_LUMA,
  CF_TRACE_RED,
  CF_TRACE_GREEN,
  CF_TRACE_BLUE,
  CF_N_TRACES,
} CfTrace;

typedef struct {
  CfScopes scopes;
  /* A sample value has the level (value - base) >> shift, or else the nearest
   * one. Both are 0 for samples of 8 bits. */
  int base, shift;
} CfScopesParams;

CF_DECLARE_OPERATION (scopes, CfScopesParams)

/* Returns log2 of the number of pixels across a column of the waveform. The
 * last column may be narrower. */
CF_INLINE int
cf_scopes_column_shift (int width)
{
  int shift = 0;

  while (cf_subsampled (width, shift) > CF_SCOPES_MAX_COLUMNS)
    shift++;
  return shift;
}

CF_INLINE int
cf_scopes_columns (int width)
{
  return cf_subsampled (width, cf_scopes_column_shift (width));
}

/* Returns the output's height. Its width is CF_SCOPES_LEVELS. */
CF_INLINE int
cf_scopes_rows (int n_columns)
{
  return CF_N_TRACES * n_columns + CF_SCOPES_BINS;
}
