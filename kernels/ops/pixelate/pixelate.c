/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/pixelate/plan.h"

static gboolean
configure (CfTask *task, GError **error)
{
  CfPixelateTask *self = (CfPixelateTask *) task;
  const CfWindowParams *window = task->call.params;

  cf_window_configure (task, window);
  self->block_width = 2 * window->radius_x + 1;
  self->block_height = 2 * window->radius_y + 1;
  return TRUE;
}

const CfOperation cf_pixelate_operation = { "pixelate", sizeof (CfPixelateTask),
  configure, &cf_pixelate_cpu, CF_IF_CUDA (&cf_pixelate_cuda) };
