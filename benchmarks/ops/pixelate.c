/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/pixelate/pixelate.h"
#include "benchmarks/workload.h"

#define PIXELATE(radius) \
  "pixelate-" #radius, (&(const CfWindowParams){ radius, radius })

static const Recipe recipes[] = {
  { PIXELATE (2) },
  { PIXELATE (15) },
  { PIXELATE (127) },
  { NULL },
};

static const Group groups[] = {
  { "pixelate-15", MAIN_FORMATS, "4K" },
  { "pixelate-2|pixelate-127", "NV12", "4K" },
  { NULL },
};

static const Target targets[] = {
  /* Blocks this large leave most of the GPU idle. */
  { "pixelate-127", ".*" },
  { NULL },
};

const Benchmark benchmark_pixelate = { &cf_pixelate_operation,
  sizeof (CfWindowParams), recipes, groups, targets };
