/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/denoise/plan.h"

/* At a strength of 1, the detail is averaged over this many frames. */
#define MAX_ADAPTIVE_FRAMES 125
/* The measured deviation is multiplied by twice the strength. With a variance
 * below this share of the true one, all noise would count as motion. */
#define MIN_NOISE_FACTOR 0.75
/* A flat cell loses this share of its contrast at a strength of 0.5, and at
 * most the second. More would show the cells' edges. */
#define SMOOTHING 0.5
#define MAX_SMOOTHING 0.6
/* Noise of a lower variance, in squared sample values, is left alone. */
#define LEAST_NOISE 0.5

static CfDenoisePlane
describe_plane (const CfImage *in, const CfImage *out, int index)
{
  CfRowUnit unit = cf_image_row_unit (in, index);
  int spare = index == 0 ? cf_image_spare_byte (in) : -1;

  return (CfDenoisePlane){
    .in = in->plane[index],
    .out = out->plane[index],
    .row_bytes = cf_image_row_bytes (in, index),
    .rows = unit.rows,
    .spare = spare,
    /* Pixels of three samples do not fit a tile, so they share one slot. */
    .period = unit.n_slots == 3 ? 1 : unit.n_slots,
    .tile_columns =
        cf_ceil_div (unit.length, CF_WARP_TILES * CF_TILE_SIDE) * CF_WARP_TILES,
    .tile_rows = cf_ceil_div (unit.rows, CF_TILE_SIDE),
    .whole_columns = (spare < 0 ? unit.length : spare) / CF_TILE_SIDE,
    .whole_rows = unit.rows / CF_TILE_SIDE,
  };
}

/* Returns the tiles of a plane that hold a sample of @rect. */
static CfTileRange
find_tiles (const CfImage *image, int plane, CfRect rect)
{
  CfFootprint footprint = { rect };
  int tile_bytes = CF_TILE_SIDE * image->format.sample_size;

  if (!cf_rect_clip (&footprint.rect, image->width, image->height))
    return (CfTileRange){ 0 };

  CfRect bytes = cf_footprint_in_plane (&footprint, image, plane);
  return (CfTileRange){ bytes.x / tile_bytes, bytes.y / CF_TILE_SIDE,
    cf_ceil_div (bytes.x + bytes.width, tile_bytes),
    cf_ceil_div (bytes.y + bytes.height, CF_TILE_SIDE) };
}

static void
forget_tiles (CfDenoisePlan *plan, const CfImage *in,
    const CfDenoiseParams *params, bool forgets_all)
{
  plan->n_forgotten = forgets_all ? 1 : params->n_rects;
  for (int p = 0; p < in->format.n_planes; p++) {
    for (int i = 0; i < plan->n_forgotten; i++)
      plan->plane[p].forgotten[i] = forgets_all
          ? (CfTileRange){ 0, 0, UINT16_MAX, UINT16_MAX }
          : find_tiles (in, p, params->rects[i]);
  }
}

/* Points the planes into @memory, unless it is NULL, and returns its size. */
static gsize
place_history (CfDenoiseTask *self, uint8_t *memory)
{
  const CfFormat *format = &self->task.call.in->format;
  gsize size = 0;

  for (int p = 0; p < format->n_planes; p++) {
    CfDenoisePlane *plane = &self->plan.plane[p];
    gsize n_tiles = (gsize) plane->tile_columns * plane->tile_rows;
    gsize history = n_tiles * CF_TILE_SAMPLES * 2 * format->sample_size;
    gsize gains =
        self->is_adaptive ? n_tiles * CF_TILE_CELLS * sizeof (uint32_t) : 0;

    if (memory) {
      plane->history = memory + size;
      plane->gains = (uint32_t *) (plane->history + history);
      plane->noise = (CfNoise *) (plane->history + history + gains);
    }
    /* The noise has a tile's room, so that the next plane stays aligned. */
    size += history + gains + CF_TILE_SAMPLES;
  }
  return size;
}

/* Memory that had another layout is given up, because its bytes might not be
 * finite as floats. */
static void
restart_if_needed (CfDenoiseTask *self, const CfDenoiseParams *params)
{
  const CfImage *in = self->task.call.in;
  bool is_adaptive = params->method == CF_DENOISE_ADAPTIVE;
  bool has_new_layout = in->width != self->last.width ||
      in->height != self->last.height ||
      !cf_image_same_format (in, &self->last) ||
      is_adaptive != self->is_adaptive;

  for (gsize i = 0; i < G_N_ELEMENTS (self->history); i++) {
    if (has_new_layout)
      cf_task_release (&self->task, &self->history[i].memory);
    if (has_new_layout || params->restarts)
      self->history[i].n_frames = 0;
  }
  self->last = *in;
  self->is_adaptive = is_adaptive;
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfDenoiseTask *self = (CfDenoiseTask *) task;
  const CfDenoiseParams *params = task->call.params;
  const CfImage *in = task->call.in;
  CfDenoiseHistory *history = &self->history[params->field];
  CfDenoisePlan *plan = &self->plan;
  int unit = in->format.sample_size == 1 ? 1 << CF_DENOISE_FRACTION_BITS : 1;
  double strength = params->strength;

  restart_if_needed (self, params);
  *plan = (CfDenoisePlan){
    .shift = in->format.shift,
    .max_value = cf_format_max_value (&in->format) * unit,
    .min_gain = self->is_adaptive
        ? 1 / (1 + (MAX_ADAPTIVE_FRAMES - 1) * strength * strength)
        : 1.0 / MIN (history->n_frames + 1, params->frames),
    .least_noise = LEAST_NOISE * unit * unit,
    .noise_factor = MAX (4 * strength * strength, MIN_NOISE_FACTOR),
    .max_smoothing = MIN (SMOOTHING * 4 * strength * strength, MAX_SMOOTHING),
    .has_ceiling = history->n_frames > 1,
  };
  for (int p = 0; p < in->format.n_planes; p++)
    plan->plane[p] = describe_plane (in, task->call.out, p);
  forget_tiles (plan, in, params, history->n_frames == 0);
  self->surveys = self->is_adaptive && history->n_frames > 0;

  uint8_t *memory = cf_task_reserve (task, &history->memory, CF_MEMORY_DEVICE,
      place_history (self, NULL), error);
  if (!memory)
    return FALSE;
  place_history (self, memory);
  history->n_frames = MIN (history->n_frames + 1,
      self->is_adaptive ? CF_DENOISE_MAX_FRAMES : params->frames);
  return TRUE;
}

const CfOperation cf_denoise_operation = { "denoise", sizeof (CfDenoiseTask),
  configure, &cf_denoise_cpu, CF_IF_CUDA (&cf_denoise_cuda) };
