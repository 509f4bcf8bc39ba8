/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/gray/plan.h"

static gboolean
configure (CfTask *task, GError **error)
{
  CfGrayPlan *plan = &((CfGrayTask *) task)->plan;
  const CfImage *in = task->call.in, *out = task->call.out;
  const CfGrayParams *params = task->call.params;
  /* If the output is YUV, luma keeps its values, even those below black or
   * above white. */
  bool keeps_values = out->format.family == CF_FAMILY_YUV;

  cf_gray_reader_init (&plan->reader, in, params->method, !keeps_values);
  cf_gray_writer_init (&plan->writer, in, out);
  plan->writer.compresses &= !keeps_values;
  return TRUE;
}

static CfFootprint
find_footprint (const CfCall *call)
{
  return (CfFootprint){ cf_footprint_whole (call->in).rect, .luma_only = true,
    .works_in_bands = true };
}

const CfOperation cf_gray_operation = { "gray", sizeof (CfGrayTask), configure,
  &cf_gray_cpu, CF_IF_CUDA (&cf_gray_cuda), find_footprint };
