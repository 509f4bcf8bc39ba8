/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/bands.h"
#include "kernels/ops/annotate/plan.h"
#include "kernels/pixel/copy-cuda.h"

#define BLOCK_WIDTH 32
#define BLOCK_HEIGHT 8

extern const unsigned long long cf_annotate_fatbin[];

static gboolean
copy_and_draw (CfTask *task, GError **error)
{
  const CfAnnotateTask *self = (CfAnnotateTask *) task;
  int width = 1, height = 1;

  for (int i = 0; i < CF_N_SHAPES; i++) {
    width = MAX (width, self->drawing.bounds[i].width);
    height = MAX (height, self->drawing.bounds[i].height);
  }

  CfLaunch launch = { cf_annotate_fatbin, "cf_annotate_draw",
    { cf_ceil_div (width, 2 * BLOCK_WIDTH),
        cf_ceil_div (height, 2 * BLOCK_HEIGHT), CF_N_SHAPES },
    { BLOCK_WIDTH, BLOCK_HEIGHT } };
  return cf_gray_copy_on_stream (CF_TASK_STREAM (task), &self->writer, error) &&
      cf_stream_launch (CF_TASK_STREAM (task), &launch, &self->drawing, error);
}

const CfImplementation cf_annotate_cuda = {
  .paths = { { "general", .launch = copy_and_draw } },
};
