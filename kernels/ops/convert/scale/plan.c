/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/convert/plan.h"
#include "kernels/pixel/packing.h"

static bool
only_scales (
    const CfImage *in, const CfImage *out, const CfConvertParams *params)
{
  const CfFormat *from = &in->format, *to = &out->format;

  if (from->family != to->family || !cf_image_same_color (in, out) ||
      !cf_format_has_packing (from) || !cf_format_has_packing (to) ||
      params->crop.width != in->width || params->crop.height != in->height ||
      !cf_orientation_is_upright (params->orientation) || params->palette ||
      params->scale.offset_map)
    return false;
  return cf_image_same_format (in, out) || from->family == CF_FAMILY_GRAY ||
      (from->family == CF_FAMILY_RGB && from->depth == 8 && to->depth == 8);
}

static CfScaleChannel
plan_channel (const CfConvertPlan *plan, const CfImage *in, int c)
{
  const CfColorWriter *writer = &plan->writer;
  const CfComponent *to = &writer->out.format.component[c];
  bool is_alpha = c == 3, blank = !cf_convert_reads (plan, c);

  return (CfScaleChannel){
    .levels = is_alpha ? cf_levels_new (0, 1, 0, false) : plan->levels[c],
    .bias = is_alpha ? 0 : plan->bias,
    .from = cf_image_samples (in, blank ? 0 : c),
    .to = cf_image_samples (&writer->out, c),
    .left = writer->picture.x >> to->x_shift,
    .top = writer->picture.y >> to->y_shift,
    .filters = to->x_shift > 0,
    .fill = writer->border[c],
    .blank = blank,
    .mapped = plan->gain_map[0].factors && !is_alpha,
  };
}

/* The general path has a filter output for each pixel, whereas these paths have
 * one for each sample. */
static CfAxis
without_repeats (CfAxis axis)
{
  axis.size = cf_subsampled (axis.size, axis.repeat_shift);
  axis.repeat_shift = 0;
  return axis;
}

gboolean
cf_scale_configure (CfConvertTask *self, GError **error)
{
  const CfImage *in = self->task.call.in, *out = self->task.call.out;
  const CfConvertPlan *general = &self->plan;
  const CfFilterSet *filters = &self->filters;
  CfScalePlan *plan = &self->scale;

  self->only_scales = only_scales (in, out, self->task.call.params);
  if (!self->only_scales)
    return TRUE;

  *plan = (CfScalePlan){
    .gain_map = { general->gain_map[0].factors, general->gain_map[1].factors },
    .n_channels = out->format.n_components,
    .in_max = general->in_max,
    .out_max = cf_format_max_value (&out->format),
    .depth_gain = general->writer.matrix[0][0],
    .depth_offset = general->writer.matrix[0][3],
    .shift = in->format.shift,
    .has_levels = general->has_levels,
    .plain_gain = !general->gain_map[0].factors &&
        cf_convert_keeps_size (general) && cf_image_same_format (in, out),
  };
  for (int c = 0; c < plan->n_channels; c++)
    plan->channel[c] = plan_channel (general, in, c);

  /* If the input lacks alpha, the picture is opaque. These paths use one fill
   * value for that and for the border, so the border must be opaque too. */
  self->only_scales =
      !plan->channel[3].blank || plan->channel[3].fill == plan->out_max;

  const CfAxisPair axes[] = { filters->axes[0],
    { without_repeats (filters->axes[1].x),
        without_repeats (filters->axes[1].y) } };
  if (!cf_filter_set_update (&self->scale_filters, &self->task, axes,
          filters->method, filters->for_bytes, error))
    return FALSE;
  memcpy (plan->filters, self->scale_filters.filters, sizeof plan->filters);
  return TRUE;
}
