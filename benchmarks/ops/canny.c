/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/canny/canny.h"

#define CANNY(smoothing, ...) \
  (&(const CfCannyParams){ .sigma = (smoothing), \
      .low_threshold = 50, \
      .high_threshold = 150, \
      .color = 0xff00ff00, \
      __VA_ARGS__ })
#define MASK(smoothing, ...) \
  CANNY (smoothing, .output = CF_EDGES_MASK, .thickness = 1, __VA_ARGS__)

static void
on_picture (Workload *workload)
{
  workload->draw = picture_draw;
}

static void
mask_of_picture (Workload *workload)
{
  on_picture (workload);
  workload_make_gray (workload);
}

static void
mask_of_spiral (Workload *workload)
{
  workload->draw = scene_draw_spiral;
  workload_make_gray (workload);
}

static void
mask_of_checkerboard (Workload *workload)
{
  workload->draw = scene_draw_checkerboard;
  workload_make_gray (workload);
}

/* This is the hardest case for hysteresis, because nearly every peak of the
 * noise lies between the two thresholds. */
static void
mask_of_pending_noise (Workload *workload)
{
  ((CfCannyParams *) workload->params)->high_threshold = 1300;
  workload_make_gray (workload);
}

static const Recipe recipes[] = {
  { "canny-0", MASK (0), mask_of_picture },
  { "canny-1.4", MASK (1.4), mask_of_picture },
  { "canny-3", MASK (3), mask_of_picture },
  { "canny-10", MASK (10), mask_of_picture },
  { "canny-0-l2", MASK (0, .norm = CF_EDGES_L2), mask_of_picture },
  { "canny-0-noise", MASK (0), workload_make_gray },
  { "canny-0-pending", MASK (0), mask_of_pending_noise },
  { "canny-0-spiral", MASK (0), mask_of_spiral },
  { "canny-0-squares", MASK (0), mask_of_checkerboard },
  { "canny-thick", CANNY (1.4, .output = CF_EDGES_MASK, .thickness = 4),
      mask_of_picture },
  { "canny-overlay", CANNY (1.4, .output = CF_EDGES_OVERLAY, .thickness = 3),
      on_picture },
  { NULL },
};

static const Group groups[] = {
  { "canny-0|canny-1.4", "GRAY8", "1080p|4K|8K" },
  { "canny-0|canny-1.4", "GRAY16_LE|NV12|YUY2|RGBA", "4K" },
  { "canny-3|canny-10|canny-0-l2|canny-0-noise|canny-0-pending|canny-0-spiral|"
    "canny-0-squares|canny-thick",
      "GRAY8", "4K" },
  { "canny-overlay", "NV12|RGBA", "4K" },
  { NULL },
};

/* Canny makes several passes, so it is not compared with a copy. */
static const Target targets[] = {
  { "canny-0", "GRAY8", 0, 3 },
  { ".*", ".*" },
  { NULL },
};

const Benchmark benchmark_canny = { &cf_canny_operation, sizeof (CfCannyParams),
  recipes, groups, targets };
