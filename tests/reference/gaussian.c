/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gaussian.h"

#include "tests/reference/box.h"

#include <math.h>

/* Rounds the running total of the bell, from the outside inwards. */
static Taps
taps_of (int radius, double sigma, int bits)
{
  static const int small[][4] = { { 0 }, { 64 }, { 16, 64 }, { 8, 28, 56 },
    { 4, 13, 30, 51 } };
  double width = sigma > 0 ? sigma : 0.3 * radius + 0.5, total = 1, running = 0;
  Taps taps = { radius };
  int given = 0;

  for (int d = 1; d <= radius; d++)
    total += 2 * exp (-d * d / (2 * width * width));
  for (int i = 0; i < radius; i++) {
    running += exp (-pow ((radius - i) / width, 2) / 2) / total;
    taps.weight[i] = taps.weight[2 * radius - i] = sigma == 0 && radius <= 4
        ? small[radius][i] << (bits - 8)
        : lrint (ldexp (running, bits)) - given;
    given += taps.weight[i];
  }
  taps.weight[radius] = (1 << bits) - 2 * given;
  return taps;
}

guint16 *
ref_gaussian (const RefComponent *in, int radius_x, int radius_y,
    double sigma_x, double sigma_y, int bits, CfBorder border)
{
  Taps across = taps_of (radius_x, sigma_x, bits),
       down = taps_of (radius_y, sigma_y, bits);
  g_autofree gint64 *sums = ref_correlate (in, &across, &down, border);
  gsize count = (gsize) in->width * in->height;
  guint16 *codes = g_new (guint16, count);

  for (gsize i = 0; i < count; i++)
    codes[i] = ref_divide (sums[i], (gint64) 1 << 2 * bits);
  return codes;
}

RefPicture *
ref_gaussian_picture (const RefPicture *in, const CfGaussianParams *params)
{
  const CfBoxParams *window = &params->window;
  RefPicture *out = ref_picture_copy (in);

  for (int c = 0; c < in->n_components; c++) {
    const RefComponent *each = &in->component[c];
    guint16 *codes = ref_gaussian (each,
        GST_VIDEO_SUB_SCALE (each->x_shift, window->radius_x),
        GST_VIDEO_SUB_SCALE (each->y_shift, window->radius_y),
        ldexp (params->sigma, -each->x_shift),
        ldexp (params->sigma, -each->y_shift),
        ref_picture_max_code (in) > 255 ? 16 : 8, window->border);

    memcpy (out->component[c].codes, codes,
        sizeof *codes * each->width * each->height);
    g_free (codes);
  }
  return ref_keep_regions (in, out, window);
}
