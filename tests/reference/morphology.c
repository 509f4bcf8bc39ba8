/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/morphology.h"

#include "tests/reference/box.h"
#include "tests/reference/common.h"

static void
take_extremes (guint16 *extremes, const guint16 *values, int count, bool erodes)
{
  for (int i = 0; i < count; i++)
    extremes[i] =
        erodes ? MIN (extremes[i], values[i]) : MAX (extremes[i], values[i]);
}

/* The extreme of a window is that of its columns' extremes. */
static RefPicture *
extremes_of (const RefPicture *in, const CfWindowParams *window, bool erodes)
{
  RefPicture *out = ref_picture_copy (in);

  for (int c = 0; c < in->n_components; c++) {
    const RefComponent *each = &in->component[c];
    int radius_x = GST_VIDEO_SUB_SCALE (each->x_shift, window->radius_x);
    int radius_y = GST_VIDEO_SUB_SCALE (each->y_shift, window->radius_y);
    guint16 *padded = g_new0 (guint16, each->width + MAX_TAPS);

    for (int y = 0; y < each->height; y++) {
      guint16 *row = &REF_SAMPLE (out, c, 0, y);

      for (int v = y - radius_y; v <= y + radius_y; v++)
        take_extremes (row,
            &REF_SAMPLE (in, c, 0, ref_fold (v, each->height, window->border)),
            each->width, erodes);
      for (int x = 0; x < each->width + 2 * radius_x; x++)
        padded[x] = row[ref_fold (x - radius_x, each->width, window->border)];
      for (int u = 0; u <= 2 * radius_x; u++)
        take_extremes (row, padded + u, each->width, erodes);
    }
    g_free (padded);
  }
  return out;
}

RefPicture *
ref_morphology (const RefPicture *in, const CfMorphologyParams *params)
{
  const CfWindowParams *window = &params->window;
  CfMorphologyMethod method = params->method;

  if (method == CF_MORPHOLOGY_ERODE || method == CF_MORPHOLOGY_DILATE)
    return ref_keep_regions (
        in, extremes_of (in, window, method == CF_MORPHOLOGY_ERODE), window);

  g_autoptr (RefPicture) first =
      extremes_of (in, window, method == CF_MORPHOLOGY_OPEN);
  return ref_keep_regions (
      in, extremes_of (first, window, method == CF_MORPHOLOGY_CLOSE), window);
}
