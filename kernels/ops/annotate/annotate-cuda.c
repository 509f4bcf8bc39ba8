/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/annotate/plan.h"

#define BLOCK_WIDTH 32
#define BLOCK_HEIGHT 8

extern const unsigned long long cf_annotate_fatbin[];

/* Starts at least @width by @height threads in each of @layers. */
static gboolean
launch (CfTask *task, const char *kernel, int width, int height, int layers,
    gconstpointer arguments, GError **error)
{
  CfLaunch threads = {
    .fatbin = cf_annotate_fatbin,
    .kernel = kernel,
    .grid = { cf_ceil_div (width, BLOCK_WIDTH),
        cf_ceil_div (height, BLOCK_HEIGHT), layers },
    .block = { BLOCK_WIDTH, BLOCK_HEIGHT },
  };

  return cf_stream_launch (CF_TASK_STREAM (task), &threads, arguments, error);
}

static gboolean
copy_and_draw (CfTask *task, GError **error)
{
  const CfAnnotateTask *self = (CfAnnotateTask *) task;
  const CfImage *out = task->call.out;
  int row_bytes = 0, width = 1, height = 1;

  for (int i = 0; i < out->format.n_planes; i++)
    row_bytes = MAX (row_bytes, self->writer.row_bytes[i]);
  for (int i = 0; i < CF_N_SHAPES; i++) {
    width = MAX (width, self->drawing.bounds[i].width);
    height = MAX (height, self->drawing.bounds[i].height);
  }

  return launch (task, "cf_annotate_copy",
             cf_ceil_div (row_bytes, VECTOR_BYTES), out->height, 1,
             &self->writer, error) &&
      launch (task, "cf_annotate_draw", cf_ceil_div (width, 2),
          cf_ceil_div (height, 2), CF_N_SHAPES, &self->drawing, error);
}

const CfImplementation cf_annotate_cuda = {
  .paths = { { "general", .launch = copy_and_draw } },
};
