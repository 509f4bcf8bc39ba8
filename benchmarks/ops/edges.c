/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/edges/edges.h"

#define EDGES(...) \
  (&(const CfEdgesParams){ \
      .gain = 1, .threshold = 0.25, .color = 0xff00ff00, __VA_ARGS__ })

static const Recipe recipes[] = {
  { "sobel", EDGES (), workload_make_gray },
  { "prewitt", EDGES (.op = CF_EDGES_PREWITT), workload_make_gray },
  { "simple", EDGES (.op = CF_EDGES_SIMPLE), workload_make_gray },
  { "scharr", EDGES (.op = CF_EDGES_SCHARR), workload_make_gray },
  { "sobel5", EDGES (.op = CF_EDGES_SOBEL5), workload_make_gray },
  { "sobel-l2", EDGES (.norm = CF_EDGES_L2), workload_make_gray },
  { "sobel-mask", EDGES (.output = CF_EDGES_MASK), workload_make_gray },
  { "sobel-overlay", EDGES (.output = CF_EDGES_OVERLAY) },
  { "sobel-same-format", EDGES (), workload_read_gray },
  { NULL },
};

static const Group groups[] = {
  { "sobel|prewitt|simple|sobel-l2", MAIN_FORMATS, ALL_SIZES },
  { "sobel", "GRAY8|NV12|YUY2|RGB|RGBA", ODD_SIZE },
  { "sobel", OTHER_FORMATS, "4K" },
  { "sobel-same-format", "NV12|YUY2|RGB|RGBA", "4K" },
  { "scharr|sobel5|sobel-mask|sobel-overlay", MAIN_FORMATS, "4K" },
  { NULL },
};

static const Target targets[] = {
  { "sobel|prewitt", "GRAY8", 1.15, 3 },
  { "simple", "GRAY8", 1.15 },
  { "sobel-l2", "GRAY8", 1.5 },
  { "sobel|prewitt|simple", "NV12|YUY2|RGB|RGBA", 1.5 },
  { NULL },
};

const Benchmark benchmark_edges = { &cf_edges_operation, sizeof (CfEdgesParams),
  recipes, groups, targets };
