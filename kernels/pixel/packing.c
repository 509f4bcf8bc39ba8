/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/packing.h"

bool
cf_format_has_packing (const CfFormat *format)
{
  int samples = format->component[0].step / format->sample_size;

  if (format->big_endian || format->family == CF_FAMILY_BAYER)
    return false;
  if (format->family == CF_FAMILY_RGB)
    return format->sample_size == 1 || samples == 4;
  return samples == 1 || (samples == 2 && format->sample_size == 1);
}

CfFormat
cf_format_with_packing (const CfFormat *format)
{
  int size = format->sample_size;
  bool planar = format->family == CF_FAMILY_YUV;
  CfFormat packed = {
    .family = planar ? CF_FAMILY_YUV : CF_FAMILY_RGB,
    .n_planes = planar ? format->n_components : 1,
    .n_components = planar ? format->n_components : 4,
    .has_alpha = format->has_alpha,
    .sample_size = size,
    .depth = format->depth,
  };

  if (format->family == CF_FAMILY_GRAY)
    return cf_format_gray (format);
  for (int c = 0; c < packed.n_components; c++)
    packed.component[c] = planar
        ? (CfComponent){ c, 0, size, format->component[c].x_shift }
        : (CfComponent){ 0, c * size, 4 * size };
  return packed;
}

CfFormat
cf_format_gray (const CfFormat *format)
{
  return (CfFormat){ CF_FAMILY_GRAY, .n_planes = 1, .n_components = 1,
    .sample_size = format->sample_size, .depth = 8 * format->sample_size,
    .component = { { .step = format->sample_size } } };
}
