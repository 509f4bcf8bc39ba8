/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/reader.h"

/* Returns the index of a component's weight in a CfGrayMix. */
static int
mix_slot (const CfFormat *format, int component)
{
  if (format->n_planes > 1)
    return component;
  return format->component[component].offset / format->sample_size;
}

CfGrayMix
cf_gray_mix (const CfFormat *format, CfGrayMethod method)
{
  static const uint32_t weights[][3] = {
    [CF_GRAY_BT601] = { CF_GRAY_BT601_R, CF_GRAY_BT601_G, CF_GRAY_BT601_B },
    [CF_GRAY_BT709] = { 6966, 23436, 2366 },
  };
  CfGrayMix mix = { .bias = 1 << 15 };

  if (method < CF_GRAY_RED) {
    for (int i = 0; i < 3; i++)
      mix.weight[mix_slot (format, i)] = 2 * weights[method][i];
  } else if (method == CF_GRAY_ALPHA && !format->has_alpha) {
    mix.bias = (format->sample_size == 1 ? 0xffU : 0xffffU) << 16;
  } else {
    /* A weight of 1.0 does not fit 16 bits, but the bias makes up the
     * difference. */
    mix.weight[mix_slot (format, (int) method - CF_GRAY_RED)] = UINT16_MAX;
    mix.bias = UINT16_MAX;
  }
  return mix;
}

static CfGrayExpansion
find_expansion (const CfImage *image)
{
  int black = cf_image_black (image), span = cf_image_white (image) - black;
  uint64_t factor = (((uint64_t) UINT16_MAX << 32) + span - 1) / span;

  return (CfGrayExpansion){ black, span, factor >> 32, (uint32_t) factor };
}

void
cf_gray_reader_init (CfGrayReader *reader, const CfImage *image,
    CfGrayMethod method, bool full_range)
{
  const CfFormat *format = &image->format;
  int channel = (int) method - CF_GRAY_RED;
  bool reads_alpha = format->family == CF_FAMILY_RGB && method == CF_GRAY_ALPHA;

  *reader = (CfGrayReader){
    .packing = cf_format_packing (format),
    .width = image->width,
    .height = image->height,
    .row_bytes = cf_image_row_bytes (image, 0),
    .aligned = true,
    .luma_offset = format->component[0].offset,
    .shift = format->shift,
    .max_value = cf_format_max_value (format),
    .expands = full_range && !reads_alpha &&
        (image->limited_range || format->depth < 8 * format->sample_size),
    .expansion = find_expansion (image),
  };
  for (int i = 0; i < 3; i++) {
    int component = reader->packing == CF_PACKING_PLANAR_RGB ? i : 0;

    reader->plane[i] = image->plane[format->component[component].plane];
  }

  if (reader->packing == CF_PACKING_PLANAR_RGB && channel >= 0 &&
      channel < format->n_components) {
    reader->packing = CF_PACKING_PLANE8;
    reader->plane[0] = image->plane[format->component[channel].plane];
  } else if (format->family == CF_FAMILY_RGB) {
    reader->mix = cf_gray_mix (format, method);
  }

  for (int i = 0; i < 3; i++)
    reader->aligned &=
        ((uintptr_t) reader->plane[i].data | reader->plane[i].stride) % 16 == 0;
}
