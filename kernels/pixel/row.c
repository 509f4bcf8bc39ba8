/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/row.h"

CfSamples
cf_image_samples (const CfImage *image, int component)
{
  const CfComponent *place = &image->format.component[component];
  int size_shift = image->format.sample_size / 2;

  return (CfSamples){ place->plane, place->offset >> size_shift,
    place->step >> size_shift, cf_subsampled (image->width, place->x_shift) };
}

CfRowUnit
cf_image_row_unit (const CfImage *image, int plane)
{
  CfRowUnit unit = { 0 };

  for (int c = 0; c < image->format.n_components; c++) {
    CfSamples samples = cf_image_samples (image, c);

    if (samples.plane != plane)
      continue;
    for (int i = samples.offset, phase = 0; i < CF_MAX_SLOTS; i += samples.step)
      unit.slot[i] = (CfSlot){ c, phase++ };
    if (samples.step > unit.n_slots) {
      unit.n_slots = samples.step;
      unit.length = samples.width * samples.step;
    }
    unit.y_shift = image->format.component[c].y_shift;
  }
  unit.rows = cf_subsampled (image->height, unit.y_shift);
  return unit;
}

void
cf_image_plane_rows (const CfImage *image, int plane, int *top, int *bottom)
{
  int y_shift = cf_image_row_unit (image, plane).y_shift;

  *top = cf_subsampled (*top, y_shift);
  *bottom = cf_subsampled (*bottom, y_shift);
}
