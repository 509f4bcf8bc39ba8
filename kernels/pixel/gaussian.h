/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This computes OpenCV's Gaussian weights as integers. */
#pragma once

#include <stdint.h>

/* Fills @taps[0..radius], indexed by the distance from the centre. The taps of
 * the whole window add up to 1 << @bits. If @sigma is 0, it is derived from the
 * radius. */
void cf_gaussian_taps (int radius, double sigma, int bits, uint32_t *taps);
