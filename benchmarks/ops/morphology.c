/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/morphology/morphology.h"
#include "benchmarks/workload.h"

#define MORPHOLOGY(name, METHOD, radius) \
  name "-" #radius, \
      (&(const CfMorphologyParams){ \
          { radius, radius }, CF_MORPHOLOGY_##METHOD })
#define DILATE(radius) MORPHOLOGY ("dilate", DILATE, radius)

static const Recipe recipes[] = {
  { DILATE (1) },
  { DILATE (2) },
  { DILATE (3) },
  { DILATE (7) },
  { DILATE (15) },
  { DILATE (31) },
  { DILATE (63) },
  { DILATE (127) },
  { MORPHOLOGY ("erode", ERODE, 7) },
  { MORPHOLOGY ("open", OPEN, 7) },
  { MORPHOLOGY ("close", CLOSE, 1) },
  { NULL },
};

static const Group groups[] = {
  { "dilate-1|dilate-7", "GRAY8", "1080p|8K" },
  { "dilate-1|dilate-7|dilate-127", MAIN_FORMATS, "4K" },
  { "dilate-2|dilate-3|dilate-15|dilate-31|dilate-63|erode-7|open-7|close-1",
      "GRAY8", "4K" },
  { "dilate-1", "GRAY8", ODD_SIZE },
  { NULL },
};

static const Target targets[] = {
  { "dilate-1", "GRAY8", 1.15 },
  { "(dilate|erode)-(2|3|7|15|31|63|127)", ".*", 4 },
  { "open-7", ".*", 8 },
  { NULL },
};

const Benchmark benchmark_morphology = { &cf_morphology_operation,
  sizeof (CfMorphologyParams), recipes, groups, targets };
