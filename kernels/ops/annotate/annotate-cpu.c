/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/annotate/plan.h"

static void
copy_and_draw (const CfTask *task, const CfSlice *slice)
{
  const CfAnnotateTask *self = (const CfAnnotateTask *) task;

  for (int y = slice->top; y < slice->bottom; y++)
    cf_gray_copy_row (&self->writer, y);

  for (int shape = 0; shape < CF_N_SHAPES; shape++) {
    const CfRect *bounds = &self->drawing.bounds[shape];
    int bottom = MIN (bounds->y + bounds->height, slice->bottom);

    for (int y = MAX (bounds->y, slice->top); y < bottom; y += 2) {
      for (int x = 0; x < bounds->width; x += 2)
        cf_drawing_draw_quad (&self->drawing, bounds->x + x, y);
    }
  }
}

const CfImplementation cf_annotate_cpu = {
  .paths = { { "general", .run_slice = copy_and_draw } },
};
