/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/ops/edges/launch.h"

extern const unsigned long long cf_edges_direct_fatbin[];
extern const unsigned long long cf_edges_tiled_fatbin[];

static const CfEdgesPlan *
plan_of (const CfTask *task)
{
  return &((const CfEdgesTask *) task)->plan;
}

/* Returns whether half precision gives exact results. Its L2 lengths are exact
 * only up to 512, so the gain must saturate all longer ones. */
static gboolean
suits_pairs (const CfTask *task)
{
  const CfEdgesPlan *plan = plan_of (task);
  const int *smoothing = plan->along_columns.smoothing;

  return task->call.in->format.sample_size == 1 && plan->radius == 1 &&
      2 * (smoothing[0] + 2 * smoothing[1]) * UINT8_MAX < 2048 &&
      (plan->norm == CF_EDGES_L1 || plan->gain >= 0.5F);
}

static gboolean
suits_direct (const CfTask *task)
{
  const CfEdgesPlan *plan = plan_of (task);
  bool expands_rgb =
      task->call.in->format.family == CF_FAMILY_RGB && plan->reader.expands;
  bool writes_plain_strength = plan->output == CF_EDGES_STRENGTH &&
      task->call.out->format.family == CF_FAMILY_GRAY &&
      !plan->writer.compresses;

  return suits_pairs (task) && plan->reader.aligned && !expands_rgb &&
      writes_plain_strength;
}

/* With RGB's wider pixels, a warp's loads use only part of each memory request,
 * so only YUV and gray are read in a single pass. */
static gboolean
reads_luma (const CfTask *task)
{
  return task->call.in->format.family != CF_FAMILY_RGB;
}

static CfPairTaps
find_pair_taps (const CfTask *task)
{
  const uint32_t one = 0x3c003c00, two = 0x40004000;
  const CfEdgesPlan *plan = plan_of (task);
  const int *smoothing = plan->along_columns.smoothing;
  CfEdgesDirection direction =
      ((const CfEdgesParams *) task->call.params)->direction;

  return (CfPairTaps){
    .smooths = smoothing[1] != 0,
    .centre = smoothing[0] == 1 ? one : two,
    .gain = plan->gain,
    .uses_x = direction == CF_EDGES_Y ? 0 : one,
    .uses_y = direction == CF_EDGES_X ? 0 : one,
    .plain = direction == CF_EDGES_BOTH && plan->gain == 1,
  };
}

static gboolean
launch_direct (CfTask *task, GError **error)
{
#define KERNEL_NAMES(PACKING, EXPANDS) \
  [CF_PACKING_##PACKING][EXPANDS] = { \
    [CF_EDGES_L1] = "cf_edges_" #PACKING "_" #EXPANDS "_L1", \
    [CF_EDGES_L2] = "cf_edges_" #PACKING "_" #EXPANDS "_L2", \
  },
  static const char *const kernels[][2][2] = { CF_FOR_EACH_DIRECT (
      KERNEL_NAMES) };
  CfEdgesArguments arguments = { *plan_of (task), find_pair_taps (task) };
  const CfGrayReader *reader = &arguments.plan.reader;
  CfLaunch launch = {
    .fatbin = cf_edges_direct_fatbin,
    .kernel = kernels[reader->packing][reader->expands][arguments.plan.norm],
    .grid = { cf_ceil_div (reader->width, CF_DIRECT_STRIP_RUNS * CF_RUN),
        cf_ceil_div (
            reader->height, CF_DIRECT_BLOCK_HEIGHT * CF_DIRECT_THREAD_ROWS) },
    .block = { CF_DIRECT_STRIP_RUNS + 2, CF_DIRECT_BLOCK_HEIGHT },
  };

  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &arguments, error);
}

static gboolean
launch_tiles (CfTask *task, const char *kernel, int radius, GError **error)
{
  const CfImage *out = task->call.out;
  CfEdgesArguments arguments = { *plan_of (task), find_pair_taps (task) };
  CfLaunch launch = {
    .fatbin = cf_edges_tiled_fatbin,
    .kernel = kernel,
    .grid = { cf_ceil_div (out->width, CF_GRAY_TILE_RUNS * CF_RUN),
        cf_ceil_div (out->height, CF_GRAY_TILE_ROWS - 2 * radius) },
    .block = { CF_GRAY_TILE_RUNS, CF_GRAY_TILE_BLOCK_HEIGHT },
  };

  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &arguments, error);
}

/* The path's data is the kernel's name. */
static gboolean
launch_3x3 (CfTask *task, GError **error)
{
  return launch_tiles (task, task->path->data, 1, error);
}

static gboolean
suits_deep_3x3 (const CfTask *task)
{
  return task->call.in->format.sample_size == 2 && plan_of (task)->radius == 1;
}

/* This also handles 3x3 operators, whose outer taps are zeros. */
static gboolean
launch_5x5 (CfTask *task, GError **error)
{
  return launch_tiles (task,
      task->call.in->format.sample_size == 1 ? "cf_edges_8bit_5x5"
                                             : "cf_edges_16bit_5x5",
      2, error);
}

const CfImplementation cf_edges_cuda = {
  .paths = {
      { "direct", suits_direct, launch_direct, .passes_once = reads_luma },
      { "pairs", suits_pairs, launch_3x3, .data = "cf_edges_pairs" },
      { "deep-3x3", suits_deep_3x3, launch_3x3, .data = "cf_edges_16bit_3x3" },
      { "general", .launch = launch_5x5 },
  },
};
