/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/clahe/clahe.h"

static const CfClaheParams usual = { 2, 8 };

static void
make_flat (Workload *workload)
{
  workload->flat = TRUE;
}

static const Recipe recipes[] = {
  { "clahe", &usual },
  { "clahe-flat", &usual, make_flat },
  { NULL },
};

static const Group groups[] = {
  { "clahe", "GRAY8", ALL_SIZES },
  { "clahe", "NV12|YUY2|RGBA|P010_10LE|GRAY16_LE", "4K" },
  { "clahe-flat", "GRAY8|GRAY16_LE", "4K" },
  { NULL },
};

/* At 16 bits, the histograms and curves are larger than the frame. */
static const Target targets[] = {
  { ".*", "GRAY16_LE" },
  { ".*", ".*", 4 },
  { NULL },
};

const Benchmark benchmark_clahe = { &cf_clahe_operation, sizeof (CfClaheParams),
  recipes, groups, targets };
