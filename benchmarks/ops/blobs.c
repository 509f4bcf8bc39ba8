/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/blobs/blobs.h"

#define BLOBS(neighbours) \
  (&(const CfBlobsParams){ \
      .threshold = 0.5, .connectivity = (neighbours), .max_listed = 256 })

#define BY(...) \
  (&(const CfBlobsParams){ \
      .threshold = 0.5, .connectivity = 8, .max_listed = 256, __VA_ARGS__ })
#define LOCAL(pixels) \
  BY (.method = CF_BLOBS_LOCAL, .radius = (pixels), .contrast = 10)
#define SHAPES BY (.measures_shapes = true)

#define DEFINE_FIT(name, scene) \
  static void name (Workload *workload) \
  { \
    workload->draw = scene; \
    workload_read_gray (workload); \
  }

DEFINE_FIT (of_parts, scene_draw_parts)
DEFINE_FIT (of_picture, picture_draw)
DEFINE_FIT (of_spiral, scene_draw_thin_spiral)
DEFINE_FIT (of_checkerboard, scene_draw_pixel_checkerboard)

static void
of_colored_parts (Workload *workload)
{
  workload->draw = scene_draw_parts;
}

static void
of_one_blob (Workload *workload)
{
  ((CfBlobsParams *) workload->params)->invert = true;
  workload->flat = TRUE;
  workload_read_gray (workload);
}

/* This adds 16 zones that cover the frame. */
static void
in_zones (Workload *workload)
{
  enum {
    SIDE = 4,
    N_ZONES = SIDE * SIDE
  };
  CfBlobsParams *params = workload->params;
  CfArea *zones = workload->operand = g_new (CfArea, N_ZONES);
  int width = workload->in.width / SIDE, height = workload->in.height / SIDE;

  of_parts (workload);
  for (int i = 0; i < N_ZONES; i++)
    zones[i] = (CfArea){ { i % SIDE * width, i / SIDE * height, width, height },
      width * height, &zones[i].bounds, 1 };
  params->zones = zones;
  params->n_zones = N_ZONES;
  params->serial = 1;
}

static const Recipe recipes[] = {
  { "blobs", BLOBS (8), of_parts },
  { "blobs-zones", BLOBS (8), in_zones },
  { "blobs-picture", BLOBS (8), of_picture },
  { "blobs-flat", BLOBS (8), of_one_blob },
  { "blobs-spiral", BLOBS (8), of_spiral },
  { "blobs-noise-4", BLOBS (4), workload_read_gray },
  { "blobs-noise-8", BLOBS (8), workload_read_gray },
  { "blobs-squares-4", BLOBS (4), of_checkerboard },
  { "blobs-squares-8", BLOBS (8), of_checkerboard },
  { "blobs-otsu", BY (.method = CF_BLOBS_OTSU), of_parts },
  { "blobs-local", LOCAL (0), of_parts },
  { "blobs-local-15", LOCAL (15), of_parts },
  { "blobs-local-1023", LOCAL (1023), of_parts },
  { "blobs-color",
      BY (.method = CF_BLOBS_COLOR, .hue = { 0, 360 }, .saturation = { 0, 1 },
          .value = { 0.5, 1 }),
      of_colored_parts },
  { "blobs-shape", SHAPES, of_colored_parts },
  { "blobs-shape-picture", SHAPES, of_picture },
  { "blobs-shape-flat", SHAPES, of_one_blob },
  { "blobs-shape-noise", SHAPES },
  { NULL },
};

static const Group groups[] = {
  { "blobs", "GRAY8", "1080p|4K|8K" },
  { "blobs", "GRAY16_LE|NV12|YUY2|RGBA", "4K" },
  { "blobs-zones|blobs-picture|blobs-flat|blobs-spiral|blobs-noise-4|"
    "blobs-noise-8|blobs-squares-4|blobs-squares-8",
      "GRAY8", "4K" },
  { "blobs-otsu|blobs-local|blobs-shape", "GRAY8", "1080p|4K|8K" },
  { "blobs-otsu|blobs-local|blobs-shape", "GRAY16_LE|NV12|RGBA", "4K" },
  { "blobs-color", "NV12|YUY2|RGBA", "4K" },
  { "blobs-local-15|blobs-local-1023|blobs-shape-picture|blobs-shape-flat|"
    "blobs-shape-noise",
      "GRAY8", "4K" },
  { NULL },
};

/* The operation makes several passes, and takes 3.8 floors at 4K. A local
 * threshold may add 4 to that, and shapes may double it. */
static const Target targets[] = {
  { "blobs", "GRAY8", 0, 50 },
  { "blobs-local.*", "GRAY8", 7.8, 50 },
  { "blobs-shape", "GRAY8", 7.6 },
  { ".*", ".*" },
  { NULL },
};

/* Every row has at least one blob. */
const Benchmark benchmark_blobs = { &cf_blobs_operation, sizeof (CfBlobsParams),
  recipes, groups, targets, sizeof (CfBlobs) + sizeof (CfBlob) };
