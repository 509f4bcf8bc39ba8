/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/median/median.h"
#include "kernels/window/plan.h"

static gboolean
configure (CfTask *task, GError **error)
{
  const CfWindowParams *window = task->call.params;

  g_assert (MAX (window->radius_x, window->radius_y) <= CF_MEDIAN_MAX_RADIUS);
  cf_window_configure (task, window);
  return TRUE;
}

const CfOperation cf_median_operation = { "median", sizeof (CfWindowTask),
  configure, &cf_median_cpu, CF_IF_CUDA (&cf_median_cuda),
  cf_window_footprint };
