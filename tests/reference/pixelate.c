/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/pixelate.h"

#include "tests/reference/box.h"
#include "tests/reference/common.h"

RefPicture *
ref_pixelate (const RefPicture *in, const CfWindowParams *params)
{
  RefPicture *out = ref_picture_copy (in);
  int width = 2 * params->radius_x + 1, height = 2 * params->radius_y + 1;
  gsize across = in->info.width / width + 1,
        down = in->info.height / height + 1;

  for (int c = 0; c < in->n_components; c++) {
    const RefComponent *each = &in->component[c];
    struct {
      guint32 sum, count;
    } *blocks = g_malloc0_n (across * down, sizeof *blocks);

    for (int pass = 0; pass < 2; pass++) {
      for (int y = 0; y < each->height; y++) {
        for (int x = 0; x < each->width; x++) {
          gsize i = (y << each->y_shift) / height * across +
              (x << each->x_shift) / width;

          if (pass == 0) {
            blocks[i].sum += REF_SAMPLE (in, c, x, y);
            blocks[i].count++;
          } else {
            REF_SAMPLE (out, c, x, y) =
                ref_divide (blocks[i].sum, blocks[i].count);
          }
        }
      }
    }
    g_free (blocks);
  }
  return ref_keep_regions (in, out, params);
}
