/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cuda.h"
#include "kernels/ops/fill/plan.h"

extern const unsigned long long cf_fill_fatbin[];

static gboolean
launch (CfTask *task, GError **error)
{
  const CfFillTask *self = (CfFillTask *) task;
  CfFillArguments args = { cf_window_frame (task), .plan = self->plan };

  if (!cf_window_send_regions (task, &args.list, error))
    return FALSE;
  return cf_window_launch_on_cover (task, cf_fill_fatbin,
      args.frame.sample_size == 1 ? "cf_fill_8" : "cf_fill_16", &args.frame,
      error);
}

const CfImplementation cf_fill_cuda = {
  .paths = { { "general", .launch = launch } },
};
