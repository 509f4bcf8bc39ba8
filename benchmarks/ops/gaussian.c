/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/gaussian/gaussian.h"
#include "benchmarks/workload.h"

#define GAUSSIAN(radius) \
  "gaussian-" #radius, (&(const CfGaussianParams){ { radius, radius } })

static const Recipe recipes[] = {
  { GAUSSIAN (1) },
  { GAUSSIAN (2) },
  { GAUSSIAN (4) },
  { GAUSSIAN (15) },
  { GAUSSIAN (127) },
  { NULL },
};

static const Group groups[] = {
  { "gaussian-2|gaussian-15", "GRAY8", "1080p|8K" },
  { "gaussian-1|gaussian-2|gaussian-4|gaussian-15", MAIN_FORMATS, "4K" },
  { "gaussian-127", "GRAY8", "4K" },
  { "gaussian-2", "GRAY8", ODD_SIZE },
  { NULL },
};

static const Target targets[] = {
  { "gaussian-[12]", "GRAY8", 1.5 },
  { "gaussian-15", "GRAY8", 0, 6 },
  /* These are limited by arithmetic, and not by memory bandwidth. */
  { "gaussian-(4|15|127)", ".*" },
  { NULL },
};

const Benchmark benchmark_gaussian = { &cf_gaussian_operation,
  sizeof (CfGaussianParams), recipes, groups, targets };
