/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/stats/stats.h"

#define STATS(...) (&(const CfStatsParams){ .dark_threshold = -1, __VA_ARGS__ })

static void
measure_inside (Workload *workload, int margin)
{
  const GstVideoInfo *in = &workload->in;
  CfStatsParams *params = workload->params;
  CfRect region = { margin, margin, in->width - 3 * margin,
    in->height - 3 * margin };
  gsize pixels = (gsize) region.width * region.height;
  /* The last frame's samples are read, and this frame's written. */
  gsize kept =
      params->difference ? pixels * (in->finfo->depth[0] > 8 ? 2 : 1) : 0;

  params->region = region;
  workload_read_gray (workload);
  workload->bytes_read =
      workload->bytes_read * pixels / in->width / in->height + kept;
  workload->bytes_written = kept;
}

static void
whole (Workload *workload)
{
  measure_inside (workload, 0);
}

static void
inset (Workload *workload)
{
  measure_inside (workload, 37);
}

static void
flat (Workload *workload)
{
  whole (workload);
  workload->flat = TRUE;
}

/* The areas are the frame, and 16 zones that cover it. */
static void
with_zones (Workload *workload)
{
  enum {
    SIDE = 4,
    N_AREAS = 1 + SIDE * SIDE
  };
  CfStatsParams *params = workload->params;
  CfArea *areas = workload->operand = g_new (CfArea, N_AREAS);
  int width = workload->in.width / SIDE, height = workload->in.height / SIDE;

  whole (workload);
  for (int i = 0; i < N_AREAS; i++) {
    CfRect rect = i == 0 ? params->region
                         : (CfRect){ (i - 1) % SIDE * width,
                             (i - 1) / SIDE * height, width, height };

    areas[i] = (CfArea){ rect, rect.width * rect.height, &areas[i].bounds, 1 };
  }
  params->areas = areas;
  params->n_areas = N_AREAS;
  params->serial = 1;
}

static const Recipe recipes[] = {
  { "minmax", STATS (), whole },
  { "minmax-flat", STATS (), flat },
  { "minmax-all", STATS (.channels = CF_STATS_ALL), whole },
  { "minmax-region", STATS (), inset },
  { "minmax-dark", &(const CfStatsParams){ .dark_threshold = 32 }, whole },
  { "minmax-clip", STATS (.clip = 0.01), whole },
  { "minmax-clip-flat", STATS (.clip = 0.01), flat },
  { "minmax-difference", STATS (.difference = CF_DIFFERENCE_COMPARE), whole },
  { "minmax-histogram", STATS (.n_bins = 256), whole },
  { "minmax-sharpness", STATS (.sharpness = true), whole },
  { "minmax-zones", STATS (), with_zones },
  { NULL },
};

static const Group groups[] = {
  { "minmax", MAIN_FORMATS, ALL_SIZES },
  { "minmax", "GRAY8|NV12|YUY2|RGB|RGBA", ODD_SIZE },
  { "minmax", OTHER_FORMATS, "4K" },
  { "minmax-all", "RGB|RGBA", "4K" },
  { "minmax-flat|minmax-region|minmax-dark|minmax-clip|minmax-clip-flat|"
    "minmax-difference|minmax-histogram|minmax-sharpness|minmax-zones",
      "GRAY8|GRAY16_LE|P010_10LE|YUY2|RGBA", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "minmax", "GRAY8", 3, 4 },
  { "minmax-histogram", "GRAY8", 0, 1 },
  { "minmax-zones|minmax-sharpness", ".*" },
  { NULL },
};

const Benchmark benchmark_stats = { &cf_stats_operation, sizeof (CfStatsParams),
  recipes, groups, targets, sizeof (CfStats) };
