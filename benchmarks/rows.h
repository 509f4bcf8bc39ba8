/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The rows of the kernel benchmark, and what each aims for. */
#pragma once

#include "benchmarks/workload.h"

typedef struct {
  Workload *workload; /* laid out as the plugin lays out frames on the device */
  const char *size;
  /* Each is 0 where it is no target. */
  double max_times_floor, min_npp_speedup, max_microseconds;
  guint64 checksum; /* of what the CPU back end gives */
} Row;

/* Each pattern is NULL, or a regular expression that matches whole names. */
GPtrArray *rows_select (
    const char *operations, const char *formats, const char *sizes);
