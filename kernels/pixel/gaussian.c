/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/gaussian.h"

#include <math.h>

#define MAX_TABULATED_RADIUS 4

static double
bell (int distance, double sigma)
{
  return exp (-distance * distance / (2 * sigma * sigma));
}

void
cf_gaussian_taps (int radius, double sigma, int bits, uint32_t *taps)
{
  static const uint8_t tabulated[][MAX_TABULATED_RADIUS] = { { 0 }, { 64 },
    { 64, 16 }, { 56, 28, 8 }, { 51, 30, 13, 4 } };
  int is_tabulated = sigma == 0 && radius <= MAX_TABULATED_RADIUS;
  double total = 0, carried = 0;

  if (sigma == 0)
    sigma = 0.3 * radius + 0.5;
  for (int i = -radius; i <= radius; i++)
    total += i == 0 ? 1 : bell (i, sigma);

  /* The rounding error is carried inwards, and the centre takes the rest. */
  taps[0] = 1U << bits;
  for (int i = radius; i > 0; i--) {
    double exact = bell (i, sigma) / total * (1U << bits) + carried;

    taps[i] =
        is_tabulated ? tabulated[radius][i - 1] << (bits - 8) : lrint (exact);
    carried = exact - taps[i];
    taps[0] -= 2 * taps[i];
  }
}
