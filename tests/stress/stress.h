/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tests of the stress program share these options and functions. */
#pragma once

#include "tests/support/runner.h"

typedef struct {
  int seed;
  int count; /* Tests read this with stress_count(). */
  int seconds; /* A long test stops after this time, unless it is 0. */
  gboolean alone; /* No other process uses the GPU. */
} StressOptions;

extern StressOptions stress;

/* Prints a failure and lets the test go on. Any thread may call it. */
void stress_fail (const char *format, ...) G_GNUC_PRINTF (1, 2);
gboolean stress_out_of_time (void);
/* Returns the number of cases, rounds or frames that was asked for, or @usual.
 */
int stress_count (int usual);
/* Calls @try_seed with one seed after another, until stress_count() cases are
 * done or the time is up. @try_seed returns whether the plugin accepted its
 * input, which is only counted. */
void stress_try_seeds (int usual, gboolean (*try_seed) (guint32 seed));
/* Fails the case if @error is no text that names the file at @path, or else if
 * there is a fault in @wrong. Both may be NULL. */
void stress_judge_file (
    guint32 seed, const char *path, const GError *error, const char *wrong);
