/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/copy-cuda.h"

#include "kernels/device/bands.h"
#include "kernels/device/units.h"

#define BLOCK_VECTORS 32
#define BLOCK_ROWS 8

extern const unsigned long long cf_copy_fatbin[];

gboolean
cf_gray_copy_on_stream (
    CfStream *stream, const CfGrayWriter *writer, GError **error)
{
  int row_bytes = 0;

  for (int i = 0; i < writer->image.format.n_planes; i++)
    row_bytes = MAX (row_bytes, writer->row_bytes[i]);

  CfLaunch launch = { cf_copy_fatbin, "cf_copy",
    { cf_ceil_div (row_bytes, BLOCK_VECTORS * VECTOR_BYTES),
        cf_ceil_div (writer->image.height, BLOCK_ROWS) },
    { BLOCK_VECTORS, BLOCK_ROWS } };
  return cf_stream_launch (stream, &launch, writer, error);
}
