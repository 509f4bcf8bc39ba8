/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/color-writer.h"

#include "kernels/pixel/color.h"
#include "kernels/pixel/sample.h"

#include <glib.h>

static void
set_border (CfColorWriter *writer, const CfImage *out, uint32_t color)
{
  const CfImage rgb8 = { { CF_FAMILY_RGB, .depth = 8 } };
  CfColorMatrix matrix = cf_color_matrix (&rgb8, out);
  int opaque = cf_component_max_value (&out->format, 3);

  for (int c = 0; c < 3; c++) {
    const double *row = matrix.row[c];
    long value = lrint (row[0] * (color >> 16 & 0xff) +
        row[1] * (color >> 8 & 0xff) + row[2] * (color & 0xff) + row[3]);

    writer->border[c] = CLAMP (value, 0, cf_format_max_value (&out->format));
  }
  writer->border[3] =
      out->format.has_alpha ? lrint ((color >> 24) * opaque / 255.0) : opaque;
}

void
cf_color_writer_init (CfColorWriter *writer, const CfImage *source,
    int max_alpha, const CfImage *out, CfRect picture, uint32_t border_color)
{
  CfColorMatrix matrix = cf_color_matrix (source, out);
  float opaque = cf_component_max_value (&out->format, 3);

  *writer = (CfColorWriter){ *out, picture, .is_diagonal = true,
    .alpha_gain = max_alpha ? opaque / max_alpha : 0,
    .alpha_offset = max_alpha ? 0 : opaque, .straddles_x = out->cosited_x,
    .straddles_y = out->cosited_y };
  for (int c = 0; c < 3; c++) {
    for (int i = 0; i < 4; i++)
      writer->matrix[c][i] = matrix.row[c][i];
    writer->is_diagonal &= writer->matrix[c][(c + 1) % 3] == 0 &&
        writer->matrix[c][(c + 2) % 3] == 0;
  }
  set_border (writer, out, border_color);
}

CfPlaneSizes
cf_image_plane_sizes (const CfImage *image)
{
  CfPlaneSizes sizes = { 0 };

  for (int i = 0; i < image->format.n_planes; i++) {
    sizes.row_bytes[i] = cf_image_row_bytes (image, i);
    sizes.rows[i] = cf_image_rows (image, i);
  }
  return sizes;
}

bool
cf_format_is_usual_output (const CfFormat *format)
{
  const CfComponent *other = &format->component[1];

  if (format->n_planes == 1 && format->family != CF_FAMILY_GRAY)
    return format->depth == 8;
  return !format->has_alpha && !format->big_endian &&
      (other->x_shift || other->step <= format->sample_size);
}
