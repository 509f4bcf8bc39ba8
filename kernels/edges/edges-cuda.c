/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/edges/edges-cuda.h"
#include "kernels/backend.h"
#include "kernels/bands.h"
#include "kernels/cuda/stream.h"

extern const unsigned long long cf_edges_direct_fatbin[];
extern const unsigned long long cf_edges_tiled_fatbin[];

/* Whether half precision gives exact results. Its lengths are right up to 512,
 * so longer ones must saturate. */
static gboolean
fits_pairs (const CfEdgesPlan *plan)
{
  const int *smoothing = plan->along_columns.smoothing;

  return plan->writer.image.format.sample_size == 1 && plan->radius == 1 &&
      2 * (smoothing[0] + 2 * smoothing[1]) * UINT8_MAX < 2048 &&
      (plan->norm == CF_EDGES_L1 || plan->gain >= 0.5F);
}

static CfPairTaps
find_pair_taps (const CfEdgesPlan *plan, CfEdgesDirection direction)
{
  const uint32_t one = 0x3c003c00, two = 0x40004000;
  const int *smoothing = plan->along_columns.smoothing;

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
launch_direct (
    CfStream *stream, const CfEdgesArguments *arguments, GError **error)
{
#define KERNEL_NAMES(LAYOUT, EXPANDS) \
  [CF_LAYOUT_##LAYOUT][EXPANDS] = { \
    [CF_EDGES_L1] = "cf_edges_" #LAYOUT "_" #EXPANDS "_L1", \
    [CF_EDGES_L2] = "cf_edges_" #LAYOUT "_" #EXPANDS "_L2", \
  },
  static const char *const kernels[][2][2] = { CF_FOR_EACH_DIRECT (
      KERNEL_NAMES) };
  const CfEdgesPlan *plan = &arguments->plan;
  const CfGrayReader *reader = &plan->reader;
  CfLaunch launch = {
    .fatbin = cf_edges_direct_fatbin,
    .kernel = kernels[reader->layout][reader->expands][plan->norm],
    .grid = { cf_ceil_div (reader->width, CF_DIRECT_STRIP_RUNS * CF_RUN),
        cf_ceil_div (
            reader->height, CF_DIRECT_BLOCK_HEIGHT * CF_DIRECT_THREAD_ROWS) },
    .block = { CF_DIRECT_STRIP_RUNS + 2, CF_DIRECT_BLOCK_HEIGHT },
  };

  return cf_stream_launch (stream, &launch, arguments, error);
}

static void
fill_patterns (CfEdgesArguments *arguments)
{
  const CfFormat *format = &arguments->plan.writer.image.format;

  for (int i = 0; i < cf_format_colors (format); i++) {
    const CfComponent *place = &format->component[i];
    uint8_t *row = (uint8_t *) arguments->pattern[place->plane];

    for (gsize at = place->offset; at < sizeof arguments->pattern[0];
         at += place->step)
      cf_sample_set (
          row + at, 0, format->sample_size, arguments->plan.color[i]);
  }
}

static gboolean
launch_tiled (CfStream *stream, CfEdgesArguments *arguments, GError **error)
{
  const CfEdgesPlan *plan = &arguments->plan;
  const char *kernel = "cf_edges_pairs";
  int radius = plan->radius;

  if (plan->writer.image.format.sample_size == 2) {
    kernel = radius == 1 ? "cf_edges_16bit_3x3" : "cf_edges_16bit_5x5";
  } else if (!fits_pairs (plan)) {
    /* The outer taps of a smaller operator are zeros. */
    kernel = "cf_edges_8bit_5x5";
    radius = 2;
  }
  fill_patterns (arguments);

  CfLaunch launch = {
    .fatbin = cf_edges_tiled_fatbin,
    .kernel = kernel,
    .grid = { cf_ceil_div (plan->reader.width, CF_TILE_RUNS * CF_RUN),
        cf_ceil_div (plan->reader.height, CF_TILE_ROWS - 2 * radius) },
    .block = { CF_TILE_RUNS, CF_TILE_BLOCK_HEIGHT },
  };
  return cf_stream_launch (stream, &launch, arguments, error);
}

gboolean
cf_edges_cuda (CfWorker *worker, const CfImage *in, const CfImage *out,
    const CfEdgesParams *params, GError **error)
{
  CfEdgesArguments arguments = { 0 };
  const CfEdgesPlan *plan = &arguments.plan;

  cf_edges_plan_init (&arguments.plan, in, out, params);
  arguments.pair_taps = find_pair_taps (plan, params->direction);
  if (fits_pairs (plan) && plan->output == CF_EDGES_STRENGTH &&
      out->format.family == CF_FAMILY_GRAY && !plan->writer.compresses &&
      plan->reader.aligned &&
      !(in->format.family == CF_FAMILY_RGB && in->limited_range))
    return launch_direct (worker->stream, &arguments, error);
  return launch_tiled (worker->stream, &arguments, error);
}
