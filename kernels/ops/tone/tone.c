/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/tone/plan.h"
#include "kernels/pixel/color.h"

/* With a depth of one bit, R'G'B' runs from 0 to 1. */
static const CfImage unit_rgb = { { CF_FAMILY_RGB, .depth = 1 } };

static void
plan_input (CfTonePlan *plan, const CfImage *in)
{
  CfColorMatrix matrix = cf_color_matrix (in, &unit_rgb);
  CfRect whole = { 0, 0, in->width, in->height };

  plan->in = *in;
  plan->n_colors = cf_format_colors (&in->format);
  for (int c = 0; c < in->format.n_components; c++)
    plan->view[c] = cf_view_new (in, c, &whole, (CfOrientation){ 0 });
  for (int c = 0; c < 3; c++) {
    plan->steps.zero[c] = c > 0 && in->format.family == CF_FAMILY_YUV
        ? cf_format_neutral_chroma (&in->format)
        : cf_image_black (in);
    for (int k = 0; k < 3; k++)
      plan->steps.to_rgb[c][k] = matrix.row[c][k];
  }
}

static void
plan_output (CfTonePlan *plan, const CfImage *in, const CfImage *out)
{
  bool keeps_fourth = cf_image_same_format (in, out)
      ? in->format.n_components == 4
      : in->format.has_alpha && out->format.has_alpha;

  cf_color_writer_init (&plan->writer, &unit_rgb,
      keeps_fourth ? cf_component_max_value (&in->format, 3) : 0, out,
      (CfRect){ 0, 0, out->width, out->height }, 0);
  plan->writer.straddles_x = plan->writer.straddles_y = false;
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfToneTask *self = (CfToneTask *) task;
  const CfToneParams *params = task->call.params;

  plan_input (&self->plan, task->call.in);
  plan_output (&self->plan, task->call.in, task->call.out);
  self->plan.steps.steps = 0;
  if (params->transfer != CF_TRANSFER_SDR || params->gamma != 1)
    cf_tone_plan_curves (self, params);
  return !params->lut || cf_tone_plan_lut (self, params->lut, error);
}

static CfFootprint
find_footprint (const CfCall *call)
{
  return (CfFootprint){ cf_footprint_whole (call->in).rect,
    .works_in_bands = true };
}

const CfOperation cf_tone_operation = { "tone", sizeof (CfToneTask), configure,
  &cf_tone_cpu, CF_IF_CUDA (&cf_tone_cuda), find_footprint };
