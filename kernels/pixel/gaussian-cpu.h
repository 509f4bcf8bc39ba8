/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions apply a Gaussian on the CPU, one row at a time. The vertical
 * pass doubles the bits of each sample, and the horizontal pass rounds once. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
  /* These come from cf_gaussian_taps(), with 8 or 16 bits like the samples. */
  const uint32_t *taps;
  int radius;
} CfGaussianAxis;

/* Runs the vertical pass. @rows points at the middle entry of an array of the
 * window's rows. */
void cf_gaussian_sum_down (gpointer columns, const uint8_t *const *rows,
    CfGaussianAxis axis, int length, int sample_size, int shift);

/* Runs the horizontal pass. Neighbouring samples are @step apart, and @columns
 * must extend one radius beyond either end. */
void cf_gaussian_sum_across (uint8_t *to, gconstpointer columns,
    CfGaussianAxis axis, int step, int length, int sample_size, int shift);

/* This is cf_gaussian_sum_across() for 8-bit samples, a radius of up to 2, and
 * taps that add up to 16 in both passes. */
void cf_gaussian_sum_sixteenths_across (uint8_t *to, const uint16_t *columns,
    CfGaussianAxis axis, int step, int length);
