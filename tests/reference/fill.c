/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/fill.h"

#include "tests/reference/box.h"
#include "tests/reference/common.h"
#include "tests/reference/gray.h"

RefPicture *
ref_fill (const RefPicture *in, const CfFillParams *params)
{
  CfWindowParams where = { .regions = params->regions,
    .n_regions = params->n_regions };
  RefPicture *out = ref_picture_copy (in);
  int alpha = params->color >> 24;

  for (int c = 0; c < MIN (in->n_components, 3); c++) {
    const RefComponent *each = &out->component[c];
    int color = ref_color_value (in, c, params->color);

    for (gsize i = 0; i < (gsize) each->width * each->height; i++)
      each->samples[i] =
          ref_divide (color * alpha + each->samples[i] * (255 - alpha), 255);
  }
  return ref_keep_regions (in, out, &where);
}
