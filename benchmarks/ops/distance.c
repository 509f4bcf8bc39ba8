/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/canny/canny.h"
#include "kernels/ops/distance/distance.h"
#include "tests/reference/canny.h"

#include <math.h>

static const CfDistanceParams plain = { .threshold = 0.5, .gain = 1 };

static void
draw_edges (RefPicture *frame)
{
  const CfCannyParams canny = { .low_threshold = 50,
    .high_threshold = 150,
    .output = CF_EDGES_MASK,
    .thickness = 1 };

  picture_draw (frame);

  RefPicture *edges =
      ref_canny (frame, GST_VIDEO_INFO_FORMAT (&frame->info), &canny);
  RefPicture drawn = *frame;

  *frame = *edges;
  *edges = drawn;
  ref_picture_free (edges);
}

static void
draw_nothing (RefPicture *frame)
{
}

static void
draw_one_site (RefPicture *frame)
{
  REF_SAMPLE (frame, 0, 0, 0) = ref_picture_white (frame);
}

/* Inside the ring, a row's nearest sites are spread unevenly over all
 * columns. */
static void
draw_ring (RefPicture *frame)
{
  int width = frame->info.width, height = frame->info.height;

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      if (hypot (2.0 * x / width - 1, 2.0 * y / height - 1) >= 1)
        REF_SAMPLE (frame, 0, x, y) = ref_picture_white (frame);
    }
  }
}

/* This is the hardest case for the search: the sites are far from most rows,
 * and the nearest site changes every 20 pixels. */
static void
draw_comb (RefPicture *frame)
{
  for (int x = 0; x < frame->info.width; x += 20)
    REF_SAMPLE (frame, 0, x, 0) = ref_picture_white (frame);
}

static void
of_noise (Workload *workload)
{
  workload_read_gray (workload);
  workload_set_output (workload, GST_VIDEO_FORMAT_GRAY16_LE, 1);
}

#define DEFINE_FIT(scene) \
  static void of_##scene (Workload *workload) \
  { \
    workload->draw = draw_##scene; \
    of_noise (workload); \
  }

DEFINE_FIT (edges)
DEFINE_FIT (nothing)
DEFINE_FIT (one_site)
DEFINE_FIT (ring)
DEFINE_FIT (comb)

static const Recipe recipes[] = {
  { "distance", &plain, of_edges },
  { "distance-none", &plain, of_nothing },
  { "distance-one", &plain, of_one_site },
  { "distance-ring", &plain, of_ring },
  { "distance-comb", &plain, of_comb },
  { "distance-noise", &plain, of_noise },
  { NULL },
};

static const Group groups[] = {
  { "distance", "GRAY8", "1080p|4K" },
  { "distance-none|distance-one|distance-ring|distance-comb", "GRAY8", "4K" },
  { "distance-noise", "GRAY8", ALL_SIZES },
  { "distance-noise", "GRAY16_LE|NV12|RGBA", "4K" },
  { NULL },
};

/* The operation is a search, so it is not compared with a copy. */
static const Target targets[] = {
  { "distance", "GRAY8", 0, 10 },
  { ".*", ".*" },
  { NULL },
};

const Benchmark benchmark_distance = { &cf_distance_operation,
  sizeof (CfDistanceParams), recipes, groups, targets };
