/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/scale/plan.h"

/* Saturates any code but the pivot, and keeps the products finite. */
#define MAX_GAIN 1e30

typedef struct {
  CfFilterTables tables; /* without data until they are complete */
  CfScaleMethod method;
  float in_max;
  CfFilterPair filters[2];
} FilterCache;

static bool
same_sizes (const CfFilter *a, const CfFilter *b)
{
  return a->source_size == b->source_size && a->size == b->size;
}

static bool
cache_suits (
    const FilterCache *cache, const CfScalePlan *plan, CfScaleMethod method)
{
  for (int i = 0; i < 2; i++) {
    if (!same_sizes (&cache->filters[i].x, &plan->filters[i].x) ||
        !same_sizes (&cache->filters[i].y, &plan->filters[i].y))
      return false;
  }
  return cache->tables.data && cache->method == method &&
      cache->in_max == plan->in_max;
}

static bool
cache_rebuild (FilterCache *cache, CfWorker *worker, const CfScalePlan *plan,
    CfScaleMethod method, GError **error)
{
  CfFilter *filters[] = { &cache->filters[0].x, &cache->filters[0].y,
    &cache->filters[1].x, &cache->filters[1].y };
  size_t offsets[G_N_ELEMENTS (filters)], size = 0;

  cache->method = method;
  cache->in_max = plan->in_max;
  memcpy (cache->filters, plan->filters, sizeof cache->filters);
  for (size_t i = 0; i < G_N_ELEMENTS (filters); i++) {
    offsets[i] = size;
    size += cf_filter_measure (filters[i], method);
  }

  cache->tables = (CfFilterTables){
    .data =
        cf_worker_keep (worker, "scale-tables", CF_MEMORY_HOST, size, error),
    .size = size,
    .serial = cache->tables.serial + 1,
  };
  if (!cache->tables.data)
    return false;

  for (size_t i = 0; i < G_N_ELEMENTS (filters); i++) {
    bool vertical = i % 2;

    cf_filter_build (filters[i], method, vertical && plan->in_max == G_MAXUINT8,
        cache->tables.data + offsets[i]);
  }
  return true;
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
  const CfComponent *from = &in->format.component[blank ? 0 : component];
  CfScaleChannel *channel = &plan->channel[component];

  *channel = (CfScaleChannel){
    .source_plane = from->plane,
    .source_offset = from->offset / in->format.sample_size,
    .source_step = from->step / in->format.sample_size,
    .plane = to->plane,
    .offset = to->offset / out->format.sample_size,
    .step = to->step / out->format.sample_size,
    .width = cf_subsampled (out->width, to->x_shift),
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
  if (channel->width * to->step < cf_image_row_bytes (out, to->plane))
    plan->spare = channel->width * to->step + to->offset;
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
plan_gain_maps (CfScalePlan *plan, CfWorker *worker, const CfImage *out,
    const CfGainMap *map, GError **error)
{
  const CfComponent *chroma = &out->format.component[1];
  CfGainMap *coarse = &plan->gain_map[1];

  plan->gain_map[0] = *map;
  if (!chroma->x_shift)
    return true;

  unsigned *made = cf_worker_keep (
      worker, "scale-chroma-serial", CF_MEMORY_HOST, sizeof *made, error);
  coarse->width = cf_subsampled (map->width, chroma->x_shift);
  coarse->height = cf_subsampled (map->height, chroma->y_shift);
  coarse->serial = 2 * map->serial + chroma->y_shift;
  coarse->factors = made
      ? cf_worker_keep (worker, "scale-chroma-map", CF_MEMORY_HOST,
            sizeof (float) * coarse->width * coarse->height, error)
      : NULL;
  if (!coarse->factors)
    return false;

  if (*made != coarse->serial)
    subsample_map (coarse->factors, map, chroma->y_shift);
  *made = coarse->serial;
  return true;
}

const CfFilterTables *
cf_scale_plan (CfScalePlan *plan, CfWorker *worker, const CfImage *in,
    const CfImage *out, const CfScaleParams *params, GError **error)
{
  const CfRect *picture = &params->picture;
  FilterCache *cache = cf_worker_keep (
      worker, "scale-filters", CF_MEMORY_HOST, sizeof *cache, error);

  if (!cache)
    return NULL;

  *plan = (CfScalePlan){
    .n_channels = out->format.n_components,
    .in_max = cf_format_max_code (&in->format),
    .out_max = cf_format_max_code (&out->format),
    .bias = in->format.depth == 8 ? CF_BIAS / 16 : CF_BIAS,
    .shift = in->format.shift,
    .spare = -1,
    .has_levels = params->stretch || params->gain != 1 || params->offset != 0 ||
        params->gain_map || in->format.depth != out->format.depth,
    .plain_gain = is_plain_gain (in, out, params),
    .horizontal_first = in->width * picture->height >
        in->width * in->height + picture->width * picture->height,
  };
  for (int i = 0; i < plan->n_channels; i++)
    plan_channel (plan, i, in, out, params);

  if (params->gain_map &&
      !plan_gain_maps (plan, worker, out, params->gain_map, error))
    return NULL;
  if (!cache_suits (cache, plan, params->method) &&
      !cache_rebuild (cache, worker, plan, params->method, error))
    return NULL;
  memcpy (plan->filters, cache->filters, sizeof plan->filters);
  return &cache->tables;
}
