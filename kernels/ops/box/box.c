/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/box/plan.h"

static gboolean
configure (CfTask *task, GError **error)
{
  cf_window_configure (task, task->call.params);
  return TRUE;
}

const CfOperation cf_box_operation = { "box", sizeof (CfBoxTask), configure,
  &cf_box_cpu, CF_IF_CUDA (&cf_box_cuda), cf_window_footprint };
