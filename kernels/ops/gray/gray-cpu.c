/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/gray/plan.h"

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = task->call.in->width * task->call.in->format.sample_size;
  return TRUE;
}

static gboolean
suits_direct (const CfTask *task)
{
  return task->call.out->format.family == CF_FAMILY_GRAY &&
      !((const CfGrayTask *) task)->plan.writer.compresses;
}

static void
read_into_output (const CfTask *task, const CfSlice *slice)
{
  const CfGrayReader *reader = &((const CfGrayTask *) task)->plan.reader;

  for (int y = slice->top; y < slice->bottom; y++)
    cf_gray_read_row (
        reader, 0, y, reader->width, cf_component_row (task->call.out, 0, y));
}

static void
read_and_write (const CfTask *task, const CfSlice *slice)
{
  const CfGrayPlan *plan = &((const CfGrayTask *) task)->plan;

  for (int y = slice->top; y < slice->bottom; y++) {
    cf_gray_read_row (&plan->reader, 0, y, plan->reader.width, slice->scratch);
    cf_gray_write_row (&plan->writer, y, slice->scratch);
  }
}

const CfImplementation cf_gray_cpu = {
  .configure = configure,
  .paths = {
      { "direct", suits_direct, .run_slice = read_into_output },
      { "general", .run_slice = read_and_write },
  },
  .slices_per_thread = 4,
};
