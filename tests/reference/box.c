/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/box.h"

#include "tests/reference/common.h"

static Taps
flat_taps (int radius, int shift)
{
  Taps taps = { .radius = GST_VIDEO_SUB_SCALE (shift, radius) };

  for (int i = 0; i <= 2 * taps.radius; i++)
    taps.weight[i] = 1;
  return taps;
}

RefPicture *
ref_keep_regions (
    const RefPicture *in, RefPicture *filtered, const CfWindowParams *params)
{
  if (params->n_regions == 0)
    return filtered;

  RefPicture *out = ref_picture_copy (in);
  for (int c = 0; c < in->n_components; c++) {
    for (int r = 0; r < params->n_regions; r++) {
      const CfRect *rect = &params->regions[r];

      for (int y = rect->y; y < rect->y + rect->height; y++) {
        for (int x = rect->x; x < rect->x + rect->width; x++) {
          int u = x >> in->component[c].x_shift,
              v = y >> in->component[c].y_shift;

          REF_SAMPLE (out, c, u, v) = REF_SAMPLE (filtered, c, u, v);
        }
      }
    }
  }
  ref_picture_free (filtered);
  return out;
}

RefPicture *
ref_box (const RefPicture *in, const CfWindowParams *params)
{
  RefPicture *out = ref_picture_copy (in);

  for (int c = 0; c < in->n_components; c++) {
    RefComponent *component = &out->component[c];
    Taps along_x = flat_taps (params->radius_x, component->x_shift);
    Taps along_y = flat_taps (params->radius_y, component->y_shift);
    int area = (2 * along_x.radius + 1) * (2 * along_y.radius + 1);

    ref_smooth (component, &along_x, &along_y, area, params->border);
  }
  return ref_keep_regions (in, out, params);
}
