/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the tests of the stress program share. */
#pragma once

#include "tests/support/runner.h"

typedef struct {
  int seed;
  int count; /* read it with stress_count() */
  int seconds; /* after which a long test stops early; 0 is never */
  gboolean alone; /* no other process uses the card */
} StressOptions;

extern StressOptions stress;

/* Prints a failure and lets the test go on. Any thread may call it. */
void stress_fail (const char *format, ...) G_GNUC_PRINTF (1, 2);
gboolean stress_out_of_time (void);
/* The number of cases, rounds or frames that was asked for, or @usual. */
int stress_count (int usual);
