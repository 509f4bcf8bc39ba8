/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Writes full-range gray as a gray picture in any format: luma with neutral
 * chroma, or R = G = B with the alpha of a source frame of that format. */
#pragma once

#include "kernels/gray/layout.h"

typedef struct {
  CfLayout layout;
  CfImage image;
  CfPlane source[CF_MAX_PLANES]; /* read only if it has the image's format */
  int row_bytes[CF_MAX_PLANES];
  bool compresses; /* what it is given is not yet in the image's codes */
  uint32_t black, span; /* of those codes */
} CfGrayWriter;

/* An odd-width YUY2 or UYVY row has one luma sample too many. */
CF_INLINE void
cf_gray_clear_spare_luma (const CfGrayWriter *writer, int y)
{
  if (writer->layout == CF_LAYOUT_PACKED_YUV && writer->image.width % 2)
    cf_component_row (&writer->image, 0, y)[2 * writer->image.width] = 0;
}

#ifndef __CUDACC__
void cf_gray_writer_init (
    CfGrayWriter *writer, const CfImage *source, const CfImage *image);

/* On the CPU, writes row @y from @gray, which has the image's sample size and
 * is overwritten. Subsampled chroma is written with the first of its rows. */
void cf_gray_write_row (const CfGrayWriter *writer, int y, uint8_t *gray);

/* On the CPU, writes the same rows as a copy of the source's, to be drawn on.
 */
void cf_gray_copy_row (const CfGrayWriter *writer, int y);
#endif
