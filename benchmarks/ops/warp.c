/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/warp/warp.h"
#include "benchmarks/workload.h"

#include <math.h>

#define WARP(METHOD) (&(const CfWarpParams){ .method = CF_SCALE_##METHOD })

/* The camera's focal length is @focus times the frame's width. */
static CfWarpMap *
set_camera (Workload *workload, double focus)
{
  CfWarpParams *params = workload->params;
  int width = workload->in.width, height = workload->in.height;

  params->crop = (CfRect){ 0, 0, width, height };
  params->map.to_input = cf_homography_scale (
      focus * width, focus * width, width / 2.0, height / 2.0);
  params->map.to_ray = cf_homography_invert (params->map.to_input);
  return &params->map;
}

static void
correct_lens (Workload *workload)
{
  set_camera (workload, 0.8)->lens = cf_lens_new (CF_LENS_RATIONAL,
      (double[CF_LENS_COEFFICIENTS]){ -0.27, 0.06, 0.002, -0.0003, 0.01 });
}

static void
look_from_above (Workload *workload)
{
  CfWarpMap *map = set_camera (workload, 1);

  map->to_ray = cf_homography_then (map->to_ray,
      (CfHomography){ { { 1, 0.02 }, { -0.02, 1 }, { 0.05, 0.2, 1.08 } } });
}

static void
stabilize (Workload *workload)
{
  CfWarpMap *map = set_camera (workload, 1);

  map->to_ray = cf_homography_then (map->to_ray,
      (CfHomography){ { { 0.9, 0.02 }, { -0.02, 0.9 }, { 0, 0, 1 } } });
}

static void
turn_in_fisheye (Workload *workload)
{
  CfWarpMap *map = set_camera (workload, 0.3);

  map->lens = cf_lens_new (CF_LENS_EQUIDISTANT, NULL);
  map->to_ray = cf_homography_then (map->to_ray,
      (CfHomography){ { { cos (0.5), 0, sin (0.5) }, { 0, 1 },
          { -sin (0.5), 0, cos (0.5) } } });
}

static const Recipe recipes[] = {
  { "warp-lens", WARP (LINEAR), correct_lens },
  { "warp-perspective", WARP (LINEAR), look_from_above },
  { "warp-stabilize", WARP (LINEAR), stabilize },
  { "warp-fisheye", WARP (LINEAR), turn_in_fisheye },
  { "warp-nearest", WARP (NEAREST), correct_lens },
  { "warp-cubic", WARP (CUBIC), correct_lens },
  { NULL },
};

static const Group groups[] = {
  { "warp-lens|warp-perspective", "GRAY8|NV12|RGBA", "1080p|4K" },
  { "warp-lens", "GRAY16_LE|I420|P010_10LE|YUY2|RGB", "4K" },
  { "warp-lens", "GRAY8", "8K|" ODD_SIZE },
  { "warp-stabilize|warp-fisheye|warp-nearest|warp-cubic", "NV12", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "warp-(lens|perspective)", "GRAY8", 0, 2.5 },
  { "warp-(lens|perspective)", "RGBA", 0, 2.2 },
  /* These are limited by arithmetic, and not by memory bandwidth. */
  { ".*", ".*" },
  { NULL },
};

const Benchmark benchmark_warp = { &cf_warp_operation, sizeof (CfWarpParams),
  recipes, groups, targets };
