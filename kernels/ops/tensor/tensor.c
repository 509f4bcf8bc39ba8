/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/tensor/plan.h"
#include "kernels/pixel/color.h"

static CfSamplerSide
plan_side (int crop_start, int crop_length, int start, int length)
{
  return (CfSamplerSide){ (double) crop_length / length, crop_start,
    crop_length, start, length };
}

static CfSamplerGrid
plan_grid (int shift, bool cosited)
{
  double step = 1.0 / (1 << shift);

  return (CfSamplerGrid){ shift, step, cosited ? (1 - step) / 2 : 0 };
}

static void
plan_source (CfTensorPlan *plan, const CfImage *in)
{
  const CfRect frame = { 0, 0, in->width, in->height };
  const CfOrientation upright = { 0 };
  const CfComponent *chroma = &in->format.component[1];
  bool only_luma = in->format.family == CF_FAMILY_YUV && plan->n_channels == 1;

  plan->is_bayer = in->format.family == CF_FAMILY_BAYER;
  plan->bayer = cf_bayer_new (in, &frame, upright);
  plan->n_colors = only_luma ? 1 : cf_format_colors (&in->format);
  plan->in_max = cf_format_max_value (&in->format);
  for (int c = 0; c < plan->n_colors; c++)
    plan->view[c] = cf_view_new (in, plan->is_bayer ? 0 : c, &frame, upright);

  plan->grid[0][0] = plan->grid[0][1] = plan_grid (0, false);
  plan->grid[1][0] = plan_grid (chroma->x_shift, in->cosited_x);
  plan->grid[1][1] = plan_grid (chroma->y_shift, in->cosited_y);
}

static void
plan_channels (
    CfTensorPlan *plan, const CfImage *in, const CfTensorParams *params)
{
  const CfImage rgb = { { CF_FAMILY_RGB, .depth = 8 } };
  const CfImage out = {
    { plan->n_channels == 1 ? CF_FAMILY_GRAY : CF_FAMILY_RGB, .depth = 8 }
  };
  CfColorMatrix matrix = cf_color_matrix (in, &out),
                of_pad = cf_color_matrix (&rgb, &out);
  bool is_float = cf_tensor_is_float (params->type);

  for (int c = 0; c < plan->n_channels; c++) {
    int color = params->channels == CF_TENSOR_BGR ? 2 - c : c;
    double pad = 0;

    for (int i = 0; i < 4; i++)
      plan->matrix[c][i] = matrix.row[color][i] / UINT8_MAX;
    for (int i = 0; i < 3; i++)
      pad += of_pad.row[color][i] * (params->pad_color >> 8 * (2 - i) & 0xff);
    plan->gain[c] = is_float ? 1 / params->std[c] : UINT8_MAX;
    plan->offset[c] = is_float ? (0 - params->mean[c]) / params->std[c] : 0;
    plan->pad[c] = fmaf (pad / UINT8_MAX, plan->gain[c], plan->offset[c]);
  }
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfTensorTask *self = (CfTensorTask *) task;
  const CfTensorParams *params = task->call.params;
  CfPlane out = task->call.out->plane[0];
  CfTensorPlan *plan = &self->plan;

  self->batch_size = params->batch_size;
  *plan = (CfTensorPlan){
    .method = params->method,
    .out = out,
    .width = params->width,
    .height = params->height,
    .n_channels = cf_tensor_n_channels (params->channels),
    .n_items = params->n_items,
    .type = params->type,
    .is_planar = params->is_planar,
    .is_aligned = ((guintptr) out.data | out.stride) %
            cf_tensor_sample_size (params->type) ==
        0,
  };
  plan_source (plan, task->call.in);
  plan_channels (plan, task->call.in, params);

  for (int i = 0; i < params->n_items; i++) {
    const CfRect *crop = &params->items[i].crop,
                 *picture = &params->items[i].picture;

    plan->sides[i][0] =
        plan_side (crop->x, crop->width, picture->x, picture->width);
    plan->sides[i][1] =
        plan_side (crop->y, crop->height, picture->y, picture->height);
  }
  return TRUE;
}

static CfFootprint
find_footprint (const CfCall *call)
{
  const CfTensorParams *params = call->params;
  CfFootprint footprint = { .luma_only = params->channels == CF_TENSOR_GRAY };

  for (int i = 0; i < params->n_items; i++)
    cf_footprint_add (&footprint, call->in, params->items[i].crop, 0);
  return footprint;
}

const CfOperation cf_tensor_operation = { "tensor", sizeof (CfTensorTask),
  configure, &cf_tensor_cpu, CF_IF_CUDA (&cf_tensor_cuda), find_footprint };
