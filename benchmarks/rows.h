/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The rows of the kernel benchmark, and what each aims for. */
#pragma once

#include "benchmarks/workload.h"

typedef struct {
  /* Its frames have the layout that the plugin uses on the GPU. */
  Workload *workload;
  const char *size;
  /* These are the targets. A value of 0 means that there is none. */
  double max_times_floor, min_npp_speedup, max_microseconds;
  guint64 checksum; /* The checksum of the CPU back end's result. */
} Row;

/* Each pattern is NULL, or a regular expression that matches whole names. */
GPtrArray *rows_select (
    const char *operations, const char *formats, const char *sizes);
