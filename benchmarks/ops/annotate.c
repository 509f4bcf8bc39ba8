/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/annotate/annotate.h"

static const Recipe recipes[] = {
  { "annotate",
      &(const CfStats){
          3, 250, 301, 403, 1000, 700, .count = 10, .sum = 1234 } },
  { NULL },
};

static const Group groups[] = {
  { "annotate", MAIN_FORMATS, "4K" },
  { NULL },
};

static const Target targets[] = {
  { NULL },
};

const Benchmark benchmark_annotate = { &cf_annotate_operation, sizeof (CfStats),
  recipes, groups, targets };
