/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/scale/task.h"
#include "kernels/pixel/color.h"

static void
plan_values (CfScaleChannel *channel, int component, const CfImage *in,
    const CfImage *out, const CfScaleParams *params)
{
  int in_black = cf_image_black (in), black = cf_image_black (out);
  int span = cf_image_white (out) - black;
  double gain = params->stretch
      ? span / (params->high - params->low)
      : params->gain * span / (cf_image_white (in) - in_black);
  bool mapped = params->gain_map && component < 3;

  channel->mapped = mapped;
  if (component == 3) {
    channel->fill = cf_format_max_code (&out->format);
    channel->levels = cf_levels_new (0, 1, 0, mapped);
  } else if (component > 0 && out->format.family == CF_FAMILY_YUV) {
    channel->fill = cf_format_neutral_chroma (&out->format);
    channel->levels =
        cf_levels_new (channel->fill, gain, channel->fill, mapped);
  } else {
    channel->fill = black;
    channel->levels = params->stretch
        ? cf_levels_new (params->low, gain, black, mapped)
        : cf_levels_new (in_black, gain, black + params->offset, mapped);
  }
}

static void
plan_channel (CfScalePlan *plan, int component, const CfImage *in,
    const CfImage *out, const CfScaleParams *params)
{
  const CfRect *picture = &params->picture;
  const CfComponent *to = &out->format.component[component];
  bool blank = component == 3 &&
      (in->format.n_components < 4 ||
          (out->format.has_alpha && !in->format.has_alpha));
  CfScaleChannel *channel = &plan->channel[component];

  *channel = (CfScaleChannel){
    .from = cf_image_samples (in, blank ? 0 : component),
    .to = cf_image_samples (out, component),
    .left = picture->x >> to->x_shift,
    .top = picture->y >> to->y_shift,
    .filters = to->x_shift > 0,
    .blank = blank,
  };
  plan_values (channel, component, in, out, params);
  channel->levels.pivot += plan->bias;
}

static CfAxisPair
axes_of (const CfImage *in, const CfRect *picture, int component)
{
  const CfComponent *place = &in->format.component[component];
  CfSampling across = { 0, in->width, place->x_shift, in->cosited_x };
  CfSampling down = { 0, in->height, place->y_shift, in->cosited_y };

  return (CfAxisPair){
    cf_axis_new (across, false,
        (CfSampling){ 0, picture->width, across.shift, across.cosited }),
    cf_axis_new (down, false,
        (CfSampling){ 0, picture->height, down.shift, down.cosited }),
  };
}

static bool
is_plain_gain (
    const CfImage *in, const CfImage *out, const CfScaleParams *params)
{
  return !params->gain_map && in->width == out->width &&
      in->height == out->height && in->width == params->picture.width &&
      in->height == params->picture.height && cf_image_same_format (in, out);
}

/* Each chroma sample takes the mean factor of the pixels that it covers. */
static void
subsample_map (float *factors, const CfGainMap *map, int y_shift)
{
  for (int y = 0; y < map->height; y += 1 << y_shift) {
    const float *upper = map->factors + (size_t) y * map->width;
    const float *lower =
        y_shift && y + 1 < map->height ? upper + map->width : upper;

    for (int x = 0; x < map->width; x += 2) {
      int next = MIN (x + 1, map->width - 1);

      *factors++ =
          ((double) upper[x] + upper[next] + lower[x] + lower[next]) / 4;
    }
  }
}

static gboolean
plan_gain_maps (CfScaleTask *self, const CfGainMap *map, GError **error)
{
  const CfComponent *chroma = &self->task.call.out->format.component[1];
  CfGainMap *coarse = &self->plan.gain_map[1];

  self->plan.gain_map[0] = *map;
  if (!chroma->x_shift)
    return TRUE;

  coarse->width = cf_subsampled (map->width, chroma->x_shift);
  coarse->height = cf_subsampled (map->height, chroma->y_shift);
  coarse->serial = 2 * map->serial + chroma->y_shift;
  coarse->factors = cf_task_reserve (&self->task, &self->chroma_map,
      CF_MEMORY_HOST, sizeof (float) * coarse->width * coarse->height, error);
  if (!coarse->factors)
    return FALSE;

  if (self->chroma_map_serial != coarse->serial)
    subsample_map (coarse->factors, map, chroma->y_shift);
  self->chroma_map_serial = coarse->serial;
  return TRUE;
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfScaleTask *self = (CfScaleTask *) task;
  CfScalePlan *plan = &self->plan;
  const CfImage *in = task->call.in, *out = task->call.out;
  const CfScaleParams *params = task->call.params;
  const CfRect *picture = &params->picture;

  *plan = (CfScalePlan){
    .n_channels = out->format.n_components,
    .in_max = cf_format_max_code (&in->format),
    .out_max = cf_format_max_code (&out->format),
    .bias = cf_levels_bias (&in->format),
    .shift = in->format.shift,
    .has_levels = params->stretch || params->gain != 1 || params->offset != 0 ||
        params->gain_map || in->format.depth != out->format.depth,
    .plain_gain = is_plain_gain (in, out, params),
    .horizontal_first = in->width * picture->height >
        in->width * in->height + picture->width * picture->height,
  };
  for (int i = 0; i < plan->n_channels; i++)
    plan_channel (plan, i, in, out, params);

  if (params->gain_map && !plan_gain_maps (self, params->gain_map, error))
    return FALSE;

  CfAxisPair axes[2] = { axes_of (in, picture, 0) };
  if (in->format.component[1].x_shift)
    axes[1] = axes_of (in, picture, 1);
  if (!cf_filter_set_update (&self->filters, task, axes, params->method,
          in->format.depth == 8, error))
    return FALSE;
  memcpy (plan->filters, self->filters.filters, sizeof plan->filters);
  return TRUE;
}

const CfOperation cf_scale_operation = { "scale", sizeof (CfScaleTask),
  configure, &cf_scale_cpu, CF_IF_CUDA (&cf_scale_cuda) };
