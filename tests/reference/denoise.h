/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The average has a formula. The adaptive method is a heuristic, and is judged
 * against pictures from before their noise was added. */
#pragma once

#include "kernels/core/image.h"
#include "tests/reference/picture.h"

/* This running mean is in real numbers. It starts filled with zeros. */
typedef struct {
  double *means[4];
  int count;
} RefAverage;

void ref_average_clear (RefAverage *average);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RefAverage, ref_average_clear)

/* Adds @in to the mean, and returns that in @format. It has the same components
 * as @in, and full range if it is deeper. */
RefPicture *ref_average_add (RefAverage *average, const RefPicture *in,
    int frames, GstVideoFormat format);

/* Returns a copy of @clean with nearly normal noise in all but alpha. The
 * @deviation is in sample values. */
RefPicture *ref_add_noise (
    const RefPicture *clean, double deviation, guint32 seed);

/* This describes the differences between two pictures. */
typedef struct {
  double mean, rms;
  int largest;
} RefError;

/* Compares the samples of component @c that lie in @rect. */
RefError ref_measure_error (
    const RefPicture *truth, const RefPicture *actual, int c, CfRect rect);
