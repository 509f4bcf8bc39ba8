/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/convert/move.h"

static bool
is_near_its_source (const CfAxis *axis)
{
  double quarters = cf_axis_quarters_off (axis);

  return axis->ratio == 1 && quarters == (int) quarters &&
      fabs (quarters) < CF_QUARTERS;
}

gboolean
cf_convert_only_rearranges (const CfTask *task)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;
  const CfImage *in = task->call.in, *out = task->call.out;

  return !plan->has_levels && !plan->palette && cf_convert_keeps_size (plan) &&
      cf_image_same_format (in, out) && cf_image_same_color (in, out) &&
      in->format.depth == 8 * in->format.sample_size;
}

gboolean
cf_convert_only_moves (const CfTask *task)
{
  const CfConvertTask *self = (const CfConvertTask *) task;
  const CfConvertParams *params = task->call.params;
  const CfFormat *format = &task->call.in->format;
  const CfRect *crop = &params->crop;
  const CfAxisPair *chroma = &self->filters.axes[1];

  if (!cf_convert_only_rearranges (task))
    return FALSE;
  if (!format->component[1].x_shift)
    return TRUE;
  return format->component[1].y_shift && format->depth == 8 &&
      (crop->x | crop->y | crop->width | crop->height) % 2 == 0 &&
      params->scale.method == CF_SCALE_LINEAR &&
      is_near_its_source (&chroma->x) && is_near_its_source (&chroma->y);
}

CfPlaneMove
cf_convert_plan_move (const CfTask *task, int plane)
{
  const CfConvertTask *self = (const CfConvertTask *) task;
  const CfImage *out = task->call.out;
  const CfAxisPair *chroma = &self->filters.axes[1];
  int c = 0;

  while (out->format.component[c].plane != plane)
    c++;

  const CfComponent *place = &out->format.component[c];
  const CfView *view = &self->plan.view[c];
  return (CfPlaneMove){
    .from = { view->origin - place->offset - out->format.big_endian,
        view->x_step, view->y_step, place->step },
    .to = out->plane[plane],
    .width = out->width >> place->x_shift,
    .height = out->height >> place->y_shift,
    .right = place->x_shift ? cf_axis_quarters_off (&chroma->x) : 0,
    .down = place->x_shift ? cf_axis_quarters_off (&chroma->y) : 0,
  };
}
