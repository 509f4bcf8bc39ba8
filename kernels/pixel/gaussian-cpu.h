/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A Gaussian on the CPU, a row at a time: down the columns, which doubles the
 * bits of a sample, and then along the row, where it is rounded once. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
  const uint32_t *taps; /* as from cf_gaussian_taps(), for a sample's bits */
  int radius;
} CfGaussianAxis;

/* @rows points at the middle one of the window's. */
void cf_gaussian_sum_down (gpointer columns, const uint8_t *const *rows,
    CfGaussianAxis axis, int length, int sample_size, int shift);

/* Neighbours are @step apart. @columns goes on for a radius beyond its ends. */
void cf_gaussian_sum_across (uint8_t *to, gconstpointer columns,
    CfGaussianAxis axis, int step, int length, int sample_size, int shift);

/* The same for bytes, a radius of up to 2, and taps that add up to 16 both
 * ways. */
void cf_gaussian_sum_sixteenths_across (uint8_t *to, const uint16_t *columns,
    CfGaussianAxis axis, int step, int length);
