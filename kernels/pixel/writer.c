/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/writer.h"

void
cf_gray_writer_init (
    CfGrayWriter *writer, const CfImage *source, const CfImage *image)
{
  *writer = (CfGrayWriter){
    .packing = cf_format_packing (&image->format),
    .image = *image,
    .spare = cf_image_spare_byte (image),
    .black = cf_image_black (image),
    .span = cf_image_white (image) - cf_image_black (image),
  };
  writer->compresses = writer->span + 1 != 1U << 8 * image->format.sample_size;
  for (int i = 0; i < image->format.n_planes; i++) {
    writer->source[i] = source->plane[i];
    writer->row_bytes[i] = cf_image_row_bytes (image, i);
  }
}
