/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/fill/fill.h"
#include "benchmarks/workload.h"

static const Recipe recipes[] = {
  { "fill", &(const CfFillParams){ 0xc0ff8010 } },
  { NULL },
};

static const Group groups[] = {
  { "fill", MAIN_FORMATS, "4K" },
  { NULL },
};

static const Target targets[] = {
  { NULL },
};

const Benchmark benchmark_fill = { &cf_fill_operation, sizeof (CfFillParams),
  recipes, groups, targets };
