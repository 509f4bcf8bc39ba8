/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV's Gaussian weights, in integers. */
#pragma once

#include <stdint.h>

/* Fills @taps[0..radius] by distance from the centre. Both sides together add
 * up to 1 << @bits. A @sigma of 0 follows the radius. */
void cf_gaussian_taps (int radius, double sigma, int bits, uint32_t *taps);
