/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/box/box.h"

#define N_REGIONS 4
#define BOX(radius) "box-" #radius, (&(const CfWindowParams){ radius, radius })

/* The regions are about the size of faces, and lie along the diagonal. */
static void
add_regions (Workload *workload)
{
  int width = workload->in.width, height = workload->in.height;
  CfRect *regions = workload->operand = g_new (CfRect, N_REGIONS);
  CfWindowParams *params = workload->params;

  for (int i = 0; i < N_REGIONS; i++)
    regions[i] = (CfRect){ i * width / 5 + 1, i * height / 5 + 1, width / 12,
      height / 6 };
  params->regions = regions;
  params->n_regions = N_REGIONS;
}

/* The region is a diamond as large as the frame. Like any polygon, it consists
 * of rectangles that are one row high. */
static void
add_polygon (Workload *workload)
{
  int width = workload->in.width, height = workload->in.height;
  CfRect *regions = workload->operand = g_new (CfRect, height);
  CfWindowParams *params = workload->params;

  for (int y = 0; y < height; y++) {
    int inset = ABS (2 * y - height) * (width - 1) / (2 * height);

    regions[y] = (CfRect){ inset, y, width - 2 * inset, 1 };
  }
  params->regions = regions;
  params->n_regions = height;
}

static const Recipe recipes[] = {
  { BOX (1) },
  { BOX (2) },
  { BOX (3) },
  { BOX (7) },
  { BOX (15) },
  { BOX (31) },
  { BOX (63) },
  { BOX (127) },
  { "box-regions", &(const CfWindowParams){ 15, 15 }, add_regions },
  { "box-polygon", &(const CfWindowParams){ 15, 15 }, add_polygon },
  { NULL },
};

static const Group groups[] = {
  { "box-1|box-2|box-3|box-7|box-15|box-31|box-63|box-127", MAIN_FORMATS,
      ALL_SIZES },
  { "box-1", "GRAY8|NV12|YUY2|RGB|RGBA", ODD_SIZE },
  { "box-1", OTHER_FORMATS, "4K" },
  { "box-regions|box-polygon", MAIN_FORMATS, "4K" },
  { NULL },
};

static const Target targets[] = {
  { "box-1", "GRAY8", 1.15 },
  { "box-1", "RGBA", 1.15, 3 },
  { "box-(7|15|31|63|127)", "GRAY8", 4, 10 },
  { "box-(2|3|7|15|31|63|127|regions)", ".*", 4 },
  /* This row runs a wide box filter, and also copies the pixels around the
   * polygon. */
  { "box-polygon", ".*", 5 },
  { NULL },
};

const Benchmark benchmark_box = { &cf_box_operation, sizeof (CfWindowParams),
  recipes, groups, targets };
