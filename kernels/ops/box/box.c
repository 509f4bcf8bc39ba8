/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/box/plan.h"

/* Exact for all 32-bit sums: the reciprocal is rounded to nearest, and where
 * that is downwards the sum is raised by one to make up for it. */
static CfDivisor
make_divisor (uint32_t area)
{
  int shift = g_bit_storage (area) - 1;
  uint64_t one = UINT64_C (1) << (32 + shift);
  uint64_t multiplier = MIN ((one + area / 2) / area, G_MAXUINT32);

  return (CfDivisor){ area / 2 + (multiplier * area < one), multiplier, shift };
}

/* From the first row of any region to the last. */
static CfRect
covered_rows (const CfImage *in, const CfBoxParams *params)
{
  int top = params->n_regions > 0 ? in->height : 0, bottom = in->height - top;

  for (int i = 0; i < params->n_regions; i++) {
    top = MIN (top, params->regions[i].y);
    bottom = MAX (bottom, params->regions[i].y + params->regions[i].height);
  }
  return (CfRect){ 0, top, in->width, bottom - top };
}

static void
plan_plane (CfBoxPlane *plane, int index, const CfCall *call,
    const CfBoxParams *params, CfRect covered)
{
  const CfImage *in = call->in;
  CfRowUnit unit = cf_image_row_unit (in, index);

  *plane = (CfBoxPlane){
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

    plane->parity[i] = (CfBoxParity){ samples.step, samples.width, radius,
      x_shift, make_divisor ((2 * radius + 1) * (2 * plane->radius_y + 1)) };
  }

  covered = cf_box_region (plane, plane->parity, covered);
  plane->top = covered.y;
  plane->bottom = covered.y + covered.height;
}

void
cf_window_configure (CfTask *task, const CfBoxParams *window)
{
  CfWindowTask *self = (CfWindowTask *) task;
  CfRect covered = covered_rows (task->call.in, window);

  self->window = *window;
  for (int i = 0; i < task->call.in->format.n_planes; i++)
    plan_plane (&self->plane[i], i, &task->call, window, covered);
}

static gboolean
configure (CfTask *task, GError **error)
{
  cf_window_configure (task, task->call.params);
  return TRUE;
}

CfFootprint
cf_window_footprint (const CfCall *call)
{
  const CfBoxParams *window = call->params;

  /* Subsampled chroma reaches an even number of rows. */
  return (CfFootprint){ cf_footprint_whole (call->in).rect,
    .works_in_bands = window->n_regions == 0,
    .reach = 2 * cf_subsampled (window->radius_y, 1) };
}

const CfOperation cf_box_operation = { "box", sizeof (CfBoxTask), configure,
  &cf_box_cpu, CF_IF_CUDA (&cf_box_cuda), cf_window_footprint };
