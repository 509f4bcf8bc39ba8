/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The gray writer stores full-range gray in a frame of any packing, as luma
 * with neutral chroma or as R = G = B. Alpha is copied from a source frame of
 * the same format. */
#pragma once

#include "kernels/pixel/color.h"
#include "kernels/pixel/packing.h"
#include "kernels/pixel/row.h"

typedef struct {
  CfPacking packing;
  CfImage image;
  /* The source is read only if it has the image's format. */
  CfPlane source[CF_MAX_PLANES];
  int row_bytes[CF_MAX_PLANES];
  int spare; /* See cf_image_spare_byte(). */
  /* If this is set, the gray is first compressed to the image's range. */
  bool compresses;
  uint32_t black, span; /* These define that range, in sample values. */
} CfGrayWriter;

#ifndef __CUDACC__
void cf_gray_writer_init (
    CfGrayWriter *writer, const CfImage *source, const CfImage *image);

/* Writes row @y from @gray, on the CPU. @gray has the image's sample size, and
 * may be overwritten. Subsampled chroma is written with the first of its
 * rows. */
void cf_gray_write_row (const CfGrayWriter *writer, int y, uint8_t *gray);

/* Copies row @y of the source, on the CPU. Subsampled chroma is copied with the
 * first of its rows. */
void cf_gray_copy_row (const CfGrayWriter *writer, int y);
#endif
