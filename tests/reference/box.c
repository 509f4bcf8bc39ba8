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
    const RefPicture *in, RefPicture *filtered, const CfBoxParams *params)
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

          REF_CODE (out, c, u, v) = REF_CODE (filtered, c, u, v);
        }
      }
    }
  }
  ref_picture_free (filtered);
  return out;
}

RefPicture *
ref_box (const RefPicture *in, const CfBoxParams *params)
{
  RefPicture *out = ref_picture_copy (in);

  for (int c = 0; c < in->n_components; c++) {
    const RefComponent *component = &in->component[c];
    Taps along_x = flat_taps (params->radius_x, component->x_shift);
    Taps along_y = flat_taps (params->radius_y, component->y_shift);
    int area = (2 * along_x.radius + 1) * (2 * along_y.radius + 1);
    gint64 *sums =
        ref_correlate (component, &along_x, &along_y, params->border);

    for (gsize i = 0; i < (gsize) component->width * component->height; i++)
      out->component[c].codes[i] = ref_divide (sums[i], area);
    g_free (sums);
  }
  return ref_keep_regions (in, out, params);
}
