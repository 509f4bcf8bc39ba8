/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/motion/motion.h"

/* Draws black and white squares on a grid of @across by @across places. */
static void
draw_objects (RefPicture *picture, int across)
{
  int colors = GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1;
  int width = picture->info.width, height = picture->info.height;
  int step_x = width / across, step_y = height / across, side = step_y / 3;

  picture_draw (picture);
  for (int y = 0; y < height; y++) {
    for (int x = 0; y % step_y < side && x < width; x++) {
      for (int c = 0; x % step_x < side && c < colors; c++)
        REF_SAMPLE (picture, c, x, y) = x % step_x < side / 2
            ? ref_picture_black (picture)
            : ref_picture_white (picture);
    }
  }
}

static void
draw_few (RefPicture *picture)
{
  draw_objects (picture, 4);
}

static void
draw_crowd (RefPicture *picture)
{
  draw_objects (picture, 18);
}

/* The areas are the frame, and @side by @side zones that cover it. */
static void
watch (Workload *workload, SceneFunc *draw_next, int side)
{
  static unsigned serial;
  CfMotionParams *params = workload->params;
  CfArea *areas = workload->operand = g_new (CfArea, 1 + side * side);
  int width = workload->in.width, height = workload->in.height;

  for (int i = 0; i <= side * side; i++) {
    CfRect rect = i == 0
        ? (CfRect){ 0, 0, width, height }
        : (CfRect){ (i - 1) % side * (width / side),
            (i - 1) / side * (height / side), width / side, height / side };

    areas[i] = (CfArea){ rect, rect.width * rect.height, &areas[i].bounds, 1 };
  }
  params->areas = areas;
  params->n_areas = 1 + side * side;
  params->serial = ++serial;
  workload->draw = picture_draw;
  workload->draw_next = draw_next;
}

#define DEFINE_FIT(name, draw_next, side) \
  static void name (Workload *workload) \
  { \
    watch (workload, draw_next, side); \
  }

DEFINE_FIT (of_few, draw_few, 0)
DEFINE_FIT (in_zones, draw_few, 4)
DEFINE_FIT (of_nothing, picture_draw, 0)
DEFINE_FIT (of_crowd, draw_crowd, 0)

static const CfMotionParams usual = { 20, .history = 10000, .elapsed = 33 };

static const Recipe recipes[] = {
  { "motion", &usual, of_few },
  { "motion-zones", &usual, in_zones },
  { "motion-still", &usual, of_nothing },
  { "motion-crowd", &usual, of_crowd },
  { NULL },
};

static const Group groups[] = {
  { "motion", "GRAY8|NV12", "1080p|4K|8K" },
  { "motion", "GRAY16_LE|YUY2|RGBA", "4K" },
  { "motion-zones|motion-still|motion-crowd", "GRAY8|NV12", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "motion|motion-zones|motion-still", ".*", 6 },
  { ".*", ".*" },
  { NULL },
};

const Benchmark benchmark_motion = { &cf_motion_operation,
  sizeof (CfMotionParams), recipes, groups, targets, sizeof (CfMotion) };
