/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/backend.h"
#include "kernels/gray/plan.h"

gboolean
cf_gray_cpu (CfWorker *worker, const CfImage *in, const CfImage *out,
    const CfGrayParams *params, GError **error)
{
  CfGrayPlan plan;

  cf_gray_plan_init (&plan, in, out, params);
  if (out->format.family == CF_FAMILY_GRAY && !plan.writer.compresses) {
    for (int y = 0; y < in->height; y++)
      cf_gray_read_row (
          &plan.reader, 0, y, in->width, cf_component_row (out, 0, y));
    return TRUE;
  }

  uint8_t *row = cf_worker_keep (worker, "gray-row", CF_MEMORY_HOST,
      in->width * in->format.sample_size, error);
  if (!row)
    return FALSE;

  for (int y = 0; y < in->height; y++) {
    cf_gray_read_row (&plan.reader, 0, y, in->width, row);
    cf_gray_write_row (&plan.writer, y, row);
  }
  return TRUE;
}
