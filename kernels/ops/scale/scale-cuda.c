/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/units.h"
#include "kernels/ops/scale/task.h"

#define LARGE_FRAME_PIXELS (2560 * 1440)

extern const unsigned long long cf_scale_fatbin[];

static CfScaleArguments *
arguments_of (const CfTask *task)
{
  return &((CfScaleTask *) task)->arguments;
}

/* Points the plan's filters and gain maps at the device's copies. */
static gboolean
configure (CfTask *task, GError **error)
{
  CfScaleTask *self = (CfScaleTask *) task;
  CfScalePlan *plan = &self->plan;

  if (!cf_filter_set_upload (&self->filters, task, plan->filters, error))
    return FALSE;
  for (int i = 0; i < 2; i++) {
    CfGainMap *map = &plan->gain_map[i];

    if (map->factors &&
        !(map->factors = cf_table_upload (task, &self->device_maps[i],
              map->factors, sizeof (float) * map->width * map->height,
              map->serial, error)))
      return FALSE;
  }
  cf_scale_arguments_init (
      &self->arguments, plan, task->call.in, task->call.out);
  return TRUE;
}

static gboolean
suits_gain (const CfTask *task)
{
  return ((const CfScaleTask *) task)->plan.plain_gain;
}

static gboolean
apply_gain (CfTask *task, GError **error)
{
  const CfScalePlan *plan = &((CfScaleTask *) task)->plan;
  const CfImage *in = task->call.in, *out = task->call.out;
  CfGainArguments args = { .shift = plan->shift, .max_code = plan->out_max };
  CfLaunch launch = { cf_scale_fatbin,
    in->format.sample_size == 1 ? "cf_scale_gain_8" : "cf_scale_gain_16",
    .block = { WARP, CF_GAIN_WARPS } };

  for (int i = 0; i < in->format.n_planes; i++) {
    CfGainPlane *plane = &args.plane[i];
    CfRowUnit unit = cf_image_row_unit (in, i);

    *plane = (CfGainPlane){ in->plane[i], out->plane[i],
      unit.length * in->format.sample_size, unit.rows,
      cf_image_spare_byte (in) };
    /* Units repeat within four samples, or have three with the same levels. */
    for (int k = 0; k < CF_MAX_SLOTS; k++) {
      plane->levels[k] = plan->channel[unit.slot[k].component].levels;
      plane->levels[k].pivot += CF_BIAS - plan->bias;
    }
    cf_bands_append (&args.bands, launch.grid,
        cf_ceil_div (plane->row_bytes, WARP * VECTOR_BYTES),
        cf_ceil_div (plane->rows, CF_GAIN_WARPS * CF_GAIN_ROWS));
  }
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}

/* The bytes for each window that suit all parts, or 0. */
static int
bilinear_window (const CfScaleArguments *args)
{
  int bytes = 4;

  for (int i = 0; i < args->n_parts; i++)
    bytes = MIN (bytes, cf_scale_part_bytes_per_window (args, &args->part[i]));
  return bytes;
}

/* What all bilinear kernels need. */
static gboolean
suits_bilinear (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);
  CfScaleMethod method = ((const CfScaleParams *) task->call.params)->method;
  bool has_negative_weights =
      method == CF_SCALE_CUBIC || method == CF_SCALE_LANCZOS;
  bool keeps_planes = args->in_size == args->out_size &&
      task->call.in->format.n_planes == task->call.out->format.n_planes;
  bool aligned = args->in_aligned && args->out_aligned;

  return keeps_planes && aligned && !has_negative_weights &&
      !args->gain_map[0] && !args->horizontal_first &&
      bilinear_window (args) > 0;
}

static gboolean
resize_words (CfTask *task, const char *kernel, int batch, GError **error)
{
  CfScaleArguments *args = arguments_of (task);
  CfStream *stream = CF_TASK_STREAM (task);
  CfLaunch launch = { cf_scale_fatbin, kernel,
    .block = { CF_BILINEAR_THREADS } };
  CfBandWork work = { args->n_parts };

  for (int i = 0; i < args->n_parts; i++) {
    const CfScalePart *part = &args->part[i];

    work.columns[i] = cf_ceil_div (
        part->units * part->n_slots * args->out_size, 4 * CF_BILINEAR_THREADS);
    work.rows[i] = part->rows;
  }
  args->bands = (CfBands){ 0 };
  args->band_rows = cf_bands_balance (&args->bands, launch.grid, &work,
      CF_BILINEAR_BLOCKS * stream->device->multiprocessors, 1, batch);
  return cf_stream_launch (stream, &launch, args, error);
}

static gboolean
suits_nearest (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);

  return ((const CfScaleParams *) task->call.params)->method ==
      CF_SCALE_NEAREST &&
      args->in_size == 1 && !args->has_levels && suits_bilinear (task);
}

static gboolean
resize_nearest (CfTask *task, GError **error)
{
  return resize_words (task, "cf_scale_nearest", CF_NEAREST_BATCH, error);
}

static gboolean
resize_bilinear (CfTask *task, const char *kernel, GError **error)
{
  return resize_words (task, kernel,
      CF_BILINEAR_BATCH (bilinear_window (arguments_of (task))), error);
}

static gboolean
suits_bilinear_rgb (const CfTask *task)
{
  return arguments_of (task)->part[0].n_slots == 3 && suits_bilinear (task);
}

static gboolean
resize_bilinear_rgb (CfTask *task, GError **error)
{
  return resize_bilinear (task, "cf_scale_bilinear_rgb", error);
}

static gboolean
suits_bilinear_8 (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);

  return args->in_size == 1 && args->part[0].n_slots != 3 &&
      suits_bilinear (task);
}

/* Narrow pixels make short requests. On a large frame, those cost more than
 * copies do, unless most rows are skipped. */
static gboolean
reads_host_well (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);
  const CfImage *in = task->call.in;

  return bilinear_window (args) == 4 || args->ratio > 2 ||
      in->width * in->height <= LARGE_FRAME_PIXELS;
}

static gboolean
resize_bilinear_8 (CfTask *task, GError **error)
{
  static const char *const by_window[] = { [1] = "cf_scale_bilinear_1",
    [2] = "cf_scale_bilinear_2",
    [4] = "cf_scale_bilinear_4" };

  return resize_bilinear (
      task, by_window[bilinear_window (arguments_of (task))], error);
}

static gboolean
suits_bilinear_16 (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);

  return args->in_size == 2 && !args->has_levels && suits_bilinear (task);
}

static gboolean
resize_bilinear_16 (CfTask *task, GError **error)
{
  return resize_bilinear (task, "cf_scale_bilinear_16", error);
}

static gboolean
suits_tiles (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);
  bool fit = !args->horizontal_first;

  for (int i = 0; i < args->n_parts; i++)
    fit &= args->part[i].tile_units > 0;
  return fit;
}

static gboolean
resize_tiles (CfTask *task, GError **error)
{
  CfScaleArguments *args = arguments_of (task);
  CfLaunch launch = {
    .fatbin = cf_scale_fatbin,
    .kernel = args->in_size == 1 ? "cf_scale_tile_8" : "cf_scale_tile_16",
    .block = { CF_TILE_THREADS },
    .shared_bytes = sizeof (CfTile),
  };

  args->bands = (CfBands){ 0 };
  for (int i = 0; i < args->n_parts; i++)
    cf_bands_append (&args->bands, launch.grid,
        cf_ceil_div (args->part[i].units, args->part[i].tile_units),
        cf_ceil_div (args->part[i].rows, CF_TILE_ROWS));
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, args, error);
}

static gboolean
resize_in_passes (CfTask *task, GError **error)
{
  CfScaleTask *self = (CfScaleTask *) task;
  const CfScalePlan *plan = &self->plan;
  CfScaleArguments *args = &self->arguments;
  /* Luma, or any channel of RGB, is the largest. */
  const CfFilter *x = &plan->filters[0].x, *y = &plan->filters[0].y;
  int width = args->horizontal_first ? x->size : x->source_size;
  int height = args->horizontal_first ? y->source_size : y->size;
  int n_slots = args->part[args->n_parts - 1].first_slot +
      args->part[args->n_parts - 1].n_slots;
  size_t frame = (size_t) width * height;
  float *next = cf_task_reserve (task, &self->between_passes, CF_MEMORY_DEVICE,
      plan->n_channels * frame * sizeof (float), error);
  CfLaunch first = { cf_scale_fatbin, "cf_scale_first_pass",
    { cf_ceil_div (width, CF_PASS_THREADS), height, n_slots },
    { CF_PASS_THREADS } };
  CfLaunch second = { cf_scale_fatbin, "cf_scale_second_pass",
    { cf_ceil_div (args->part[0].units, CF_PASS_THREADS), args->part[0].rows,
        n_slots },
    { CF_PASS_THREADS } };

  if (!next)
    return FALSE;
  for (int i = 0; i < n_slots; i++) {
    bool second_luma = args->slot[i].phase > 0;

    args->between[i] = second_luma ? args->between[i - 2] : next;
    next += second_luma ? 0 : frame;
  }
  return cf_stream_launch (CF_TASK_STREAM (task), &first, args, error) &&
      cf_stream_launch (CF_TASK_STREAM (task), &second, args, error);
}

const CfImplementation cf_scale_cuda = {
  .configure = configure,
  .paths = {
      { "gain", suits_gain, apply_gain, .passes_once = cf_path_always },
      { "nearest", suits_nearest, resize_nearest, .passes_once = reads_host_well },
      { "bilinear-8", suits_bilinear_8, resize_bilinear_8, .passes_once = reads_host_well },
      { "bilinear-rgb", suits_bilinear_rgb, resize_bilinear_rgb },
      { "bilinear-16", suits_bilinear_16, resize_bilinear_16 },
      { "tiles", suits_tiles, resize_tiles },
      { "general", .launch = resize_in_passes },
  },
};
