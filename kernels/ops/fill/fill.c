/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/fill/plan.h"
#include "kernels/pixel/color.h"

static void
make_pattern (
    CfFillPattern *pattern, const CfImage *image, int plane, const int *values)
{
  CfRowUnit unit = cf_image_row_unit (image, plane);
  int size = image->format.sample_size;

  for (int i = 0; i < CF_FILL_PERIOD / size; i++) {
    int component = unit.slot[i % unit.n_slots].component;
    bool is_color = component < cf_format_colors (&image->format);

    cf_sample_set ((uint8_t *) pattern->samples, i, size,
        is_color ? values[component] : 0);
    cf_sample_set (
        (uint8_t *) pattern->painted, i, size, is_color ? UINT16_MAX : 0);
  }
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfFillPlan *plan = &((CfFillTask *) task)->plan;
  const CfFillParams *params = task->call.params;
  const CfImage *out = task->call.out;
  int values[3];

  cf_window_configure (task,
      &(CfWindowParams){
          .regions = params->regions, .n_regions = params->n_regions });
  cf_image_color_values (out, params->color, values);
  plan->alpha = params->color >> 24;
  for (int i = 0; i < out->format.n_planes; i++)
    make_pattern (&plan->pattern[i], out, i, values);
  return TRUE;
}

const CfOperation cf_fill_operation = { "fill", sizeof (CfFillTask), configure,
  &cf_fill_cpu, CF_IF_CUDA (&cf_fill_cuda) };
