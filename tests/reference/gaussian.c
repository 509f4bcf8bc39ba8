/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gaussian.h"

#include "tests/reference/box.h"

#include <math.h>

/* The running total of the weights is rounded, from the outside inwards, so
 * that they add up exactly. */
static Taps
taps_of (int luma_radius, double luma_sigma, int shift, int bits)
{
  static const int small[][4] = { { 0 }, { 64 }, { 16, 64 }, { 8, 28, 56 },
    { 4, 13, 30, 51 } };
  int radius = GST_VIDEO_SUB_SCALE (shift, luma_radius);
  double sigma = ldexp (luma_sigma, -shift);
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

RefPicture *
ref_gaussian_picture (const RefPicture *in, const CfGaussianParams *params)
{
  const CfWindowParams *window = &params->window;
  RefPicture *out = ref_picture_copy (in);
  int bits = ref_picture_max_value (in) > 255 ? 16 : 8;

  for (int c = 0; c < in->n_components; c++) {
    RefComponent *each = &out->component[c];
    Taps across =
        taps_of (window->radius_x, params->sigma, each->x_shift, bits);
    Taps down = taps_of (window->radius_y, params->sigma, each->y_shift, bits);

    ref_smooth (each, &across, &down, (gint64) 1 << 2 * bits, window->border);
  }
  return ref_keep_regions (in, out, window);
}
