/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/plan.h"

/* The division is exact for all 32-bit sums. The reciprocal is rounded to
 * nearest, and if that rounds it down, the sum is raised by one to
 * compensate. */
static CfDivisor
make_divisor (uint32_t area)
{
  int shift = g_bit_storage (area) - 1;
  uint64_t one = UINT64_C (1) << (32 + shift);
  uint64_t multiplier = MIN ((one + area / 2) / area, G_MAXUINT32);

  return (CfDivisor){ area / 2 + (multiplier * area < one), multiplier, shift };
}

/* Returns the rows from the top of the highest region to the bottom of the
 * lowest, or all rows if there are no regions. */
static CfRect
covered_rows (const CfImage *in, const CfWindowParams *params)
{
  int top = params->n_regions > 0 ? in->height : 0, bottom = in->height - top;

  for (int i = 0; i < params->n_regions; i++) {
    top = MIN (top, params->regions[i].y);
    bottom = MAX (bottom, params->regions[i].y + params->regions[i].height);
  }
  return (CfRect){ 0, top, in->width, bottom - top };
}

static void
plan_plane (CfWindowPlane *plane, int index, const CfCall *call,
    const CfWindowParams *params, CfRect covered)
{
  const CfImage *in = call->in;
  CfRowUnit unit = cf_image_row_unit (in, index);

  *plane = (CfWindowPlane){
    .in = in->plane[index],
    .out = call->out->plane[index],
    .length = unit.length,
    .spare = cf_image_spare_byte (in),
    .rows = unit.rows,
    .radius_y = cf_subsampled (params->radius_y, unit.y_shift),
    .y_shift = unit.y_shift,
    .shift = in->format.shift,
    .border = params->border,
  };

  for (int i = 0; i < 2; i++) {
    int component = unit.slot[i].component;
    int x_shift = in->format.component[component].x_shift;
    int radius = cf_subsampled (params->radius_x, x_shift);
    CfSamples samples = cf_image_samples (in, component);

    plane->parity[i] = (CfWindowParity){ samples.step, samples.width, radius,
      x_shift, make_divisor ((2 * radius + 1) * (2 * plane->radius_y + 1)) };
  }

  covered = cf_window_region (plane, plane->parity, covered);
  plane->top = covered.y;
  plane->bottom = covered.y + covered.height;
}

void
cf_window_configure (CfTask *task, const CfWindowParams *window)
{
  CfWindowTask *self = (CfWindowTask *) task;
  CfRect covered = covered_rows (task->call.in, window);

  self->window = *window;
  for (int i = 0; i < task->call.in->format.n_planes; i++)
    plan_plane (&self->plane[i], i, &task->call, window, covered);
}

CfFootprint
cf_window_footprint (const CfCall *call)
{
  const CfWindowParams *window = call->params;

  /* The reach is rounded up to an even number of rows for subsampled chroma. */
  return (CfFootprint){ cf_footprint_whole (call->in).rect,
    .works_in_bands = window->n_regions == 0,
    .reach = 2 * cf_subsampled (window->radius_y, 1) };
}
