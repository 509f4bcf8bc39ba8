/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/scale/task.h"
#include "kernels/pixel/color.h"

/* Saturates any code but the pivot, and keeps the products finite. */
#define MAX_GAIN 1e30

static bool
same_sizes (const CfFilter *a, const CfFilter *b)
{
  return a->source_size == b->source_size && a->size == b->size;
}

static bool
tables_suit (const CfScaleTask *self, CfScaleMethod method)
{
  for (int i = 0; i < 2; i++) {
    if (!same_sizes (&self->filters[i].x, &self->plan.filters[i].x) ||
        !same_sizes (&self->filters[i].y, &self->plan.filters[i].y))
      return false;
  }
  return self->tables.data && self->method == method &&
      self->in_max == self->plan.in_max;
}

static bool
build_tables (CfScaleTask *self, CfScaleMethod method, GError **error)
{
  CfFilter *filters[] = { &self->filters[0].x, &self->filters[0].y,
    &self->filters[1].x, &self->filters[1].y };
  size_t offsets[G_N_ELEMENTS (filters)], size = 0;

  self->method = method;
  self->in_max = self->plan.in_max;
  self->tables_serial++;
  memcpy (self->filters, self->plan.filters, sizeof self->filters);
  for (size_t i = 0; i < G_N_ELEMENTS (filters); i++) {
    offsets[i] = size;
    size += cf_filter_measure (filters[i], method);
  }

  uint8_t *tables =
      cf_task_reserve (&self->task, &self->tables, CF_MEMORY_HOST, size, error);
  for (size_t i = 0; tables && i < G_N_ELEMENTS (filters); i++) {
    bool vertical = i % 2;

    cf_filter_build (filters[i], method, vertical && self->in_max == G_MAXUINT8,
        tables + offsets[i]);
  }
  return tables != NULL;
}

/* (code - @origin) * @gain * factor + @offset. The whole part of @origin is
 * subtracted exactly, so a large gain has no rounding error to magnify. */
static CfLevels
make_levels (double origin, double gain, double offset, bool mapped)
{
  double pivot = rint (CLAMP (origin, 0, G_MAXUINT16));

  gain = MIN (gain, MAX_GAIN);
  return (CfLevels){
    .pivot = pivot,
    .gain = gain,
    .offset = (pivot - origin) * gain + (mapped ? 0 : offset),
    .map_offset = mapped ? offset : 0,
  };
}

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
    channel->levels = make_levels (0, 1, 0, mapped);
  } else if (component > 0 && out->format.family == CF_FAMILY_YUV) {
    channel->fill = cf_format_neutral_chroma (&out->format);
    channel->levels = make_levels (channel->fill, gain, channel->fill, mapped);
  } else {
    channel->fill = black;
    channel->levels = params->stretch
        ? make_levels (params->low, gain, black, mapped)
        : make_levels (in_black, gain, black + params->offset, mapped);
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
  plan->filters[channel->filters] = (CfFilterPair){
    .x.source_size = cf_subsampled (in->width, to->x_shift),
    .y.source_size = cf_subsampled (in->height, to->y_shift),
    .x.size = cf_subsampled (picture->width, to->x_shift),
    .y.size = cf_subsampled (picture->height, to->y_shift),
  };
  plan_values (channel, component, in, out, params);
  channel->levels.pivot += plan->bias;
}

static bool
is_plain_gain (
    const CfImage *in, const CfImage *out, const CfScaleParams *params)
{
  const CfFormat *format = &in->format;

  return !params->gain_map && in->width == out->width &&
      in->height == out->height && in->width == params->picture.width &&
      in->height == params->picture.height &&
      format->n_components == out->format.n_components &&
      format->has_alpha == out->format.has_alpha &&
      memcmp (format->component, out->format.component,
          format->n_components * sizeof (CfComponent)) == 0;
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

static bool
plan_gain_maps (CfScaleTask *self, const CfGainMap *map, GError **error)
{
  const CfComponent *chroma = &self->task.call.out->format.component[1];
  CfGainMap *coarse = &self->plan.gain_map[1];

  self->plan.gain_map[0] = *map;
  if (!chroma->x_shift)
    return true;

  coarse->width = cf_subsampled (map->width, chroma->x_shift);
  coarse->height = cf_subsampled (map->height, chroma->y_shift);
  coarse->serial = 2 * map->serial + chroma->y_shift;
  coarse->factors = cf_task_reserve (&self->task, &self->chroma_map,
      CF_MEMORY_HOST, sizeof (float) * coarse->width * coarse->height, error);
  if (!coarse->factors)
    return false;

  if (self->chroma_map_serial != coarse->serial)
    subsample_map (coarse->factors, map, chroma->y_shift);
  self->chroma_map_serial = coarse->serial;
  return true;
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
    .bias = in->format.depth == 8 ? CF_BIAS / 16 : CF_BIAS,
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
  if (!tables_suit (self, params->method) &&
      !build_tables (self, params->method, error))
    return FALSE;
  memcpy (plan->filters, self->filters, sizeof plan->filters);
  return TRUE;
}

const CfOperation cf_scale_operation = { "scale", sizeof (CfScaleTask),
  configure, &cf_scale_cpu, CF_IF_CUDA (&cf_scale_cuda) };
