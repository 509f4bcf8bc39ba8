/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/median/median.h"
#include "benchmarks/workload.h"

#define MEDIAN(radius) \
  "median-" #radius, (&(const CfWindowParams){ radius, radius })

static const Recipe recipes[] = {
  { MEDIAN (1) },
  { MEDIAN (2) },
  { MEDIAN (3) },
  { NULL },
};

static const Group groups[] = {
  { "median-1|median-2", "GRAY8", "1080p|8K" },
  { "median-1|median-2|median-3", MAIN_FORMATS, "4K" },
  { "median-1", "GRAY8", ODD_SIZE },
  { NULL },
};

static const Target targets[] = {
  { "median-[12]", "GRAY8", 0, 3 },
  /* These are limited by arithmetic, and not by memory bandwidth. */
  { "median-[23]", ".*" },
  { NULL },
};

const Benchmark benchmark_median = { &cf_median_operation,
  sizeof (CfWindowParams), recipes, groups, targets };
