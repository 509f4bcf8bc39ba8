/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Writes full-range gray as a gray picture in any packing: luma with neutral
 * chroma, or R = G = B, with the alpha of a source frame of that format. */
#pragma once

#include "kernels/pixel/color.h"
#include "kernels/pixel/packing.h"
#include "kernels/pixel/row.h"

typedef struct {
  CfPacking packing;
  CfImage image;
  CfPlane source[CF_MAX_PLANES]; /* read only if it has the image's format */
  int row_bytes[CF_MAX_PLANES];
  int spare; /* see cf_image_spare_byte() */
  bool compresses; /* what it is given is not yet in the image's codes */
  uint32_t black, span; /* of those codes */
} CfGrayWriter;

#ifndef __CUDACC__
void cf_gray_writer_init (
    CfGrayWriter *writer, const CfImage *source, const CfImage *image);

/* On the CPU, writes row @y from @gray, which has the image's sample size and
 * is overwritten. Subsampled chroma is written with the first of its rows. */
void cf_gray_write_row (const CfGrayWriter *writer, int y, uint8_t *gray);

/* On the CPU, copies row @y of the source, and its chroma in the same way. */
void cf_gray_copy_row (const CfGrayWriter *writer, int y);
#endif
