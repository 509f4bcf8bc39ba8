/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Converts areas of pixels to tables of cells. */
#include "kernels/ops/motion/plan.h"

#include <string.h>

/* Counts the pixels of @area in each cell. */
static void
cover_cells (const CfMotionPlan *plan, const CfArea *area, uint16_t *covered)
{
  int shift = plan->cell_shift, size = 1 << shift;

  memset (covered, 0, sizeof *covered * plan->columns * plan->rows);
  for (int i = 0; i < area->n_rects; i++) {
    CfRect rect = area->rects[i];
    int right = MIN (rect.x + rect.width, plan->columns << shift);
    int bottom = MIN (rect.y + rect.height, plan->rows << shift);

    for (int y = rect.y & -size; y < bottom; y += size) {
      int height = MIN (y + size, bottom) - MAX (y, rect.y);

      for (int x = rect.x & -size; x < right; x += size)
        covered[(y >> shift) * plan->columns + (x >> shift)] +=
            height * (MIN (x + size, right) - MAX (x, rect.x));
    }
  }
}

static void
append_spans (
    const CfMotionPlan *plan, int area, const uint16_t *covered, GArray *spans)
{
  for (int y = 0; y < plan->rows; y++, covered += plan->columns) {
    for (int x = 0, end; x < plan->columns; x = end) {
      for (end = x + 1; end < plan->columns && covered[end] == covered[x];)
        end++;

      CfMotionSpan span = { y * plan->mask.stride + x, end - x, area,
        covered[x] };
      if (span.n_pixels > 0)
        g_array_append_val (spans, span);
    }
  }
}

gboolean
cf_motion_map_areas (CfMotionTask *self, GError **error)
{
  const CfMotionParams *params = self->task.call.params;
  const CfMotionPlan *plan = &self->plan;
  gsize n_cells = (gsize) plan->columns * plan->rows;

  if (params->serial == self->serial)
    return TRUE;

  self->serial = 0;
  bool *watched = cf_task_reserve (
      &self->task, &self->watched, CF_MEMORY_HOST, n_cells, error);
  if (!watched)
    return FALSE;

  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (CfMotionSpan));
  uint16_t *covered = g_new (uint16_t, n_cells + 1);
  for (int area = 0; area < params->n_areas; area++) {
    cover_cells (plan, &params->areas[area], covered);
    append_spans (plan, area, covered, spans);
    /* A cell is watched only if all its pixels are, because one ignored pixel
     * is enough to change its colour. */
    for (gsize i = 0; area == 0 && i < n_cells; i++)
      watched[i] = covered[i] == 1 << 2 * plan->cell_shift;
  }
  g_free (covered);

  gsize size = spans->len * sizeof (CfMotionSpan);
  if (!cf_task_reserve (&self->task, &self->spans, CF_MEMORY_HOST, size, error))
    return FALSE;
  if (size > 0)
    memcpy (self->spans.data, spans->data, size);
  self->n_spans = spans->len;
  self->serial = params->serial;
  return TRUE;
}
