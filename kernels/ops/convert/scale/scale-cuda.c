/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/units.h"
#include "kernels/ops/convert/scale/paths-cuda.h"

#define LARGE_FRAME_PIXELS (2560 * 1440)

extern const unsigned long long cf_scale_fatbin[];

static CfScaleArguments *
arguments_of (const CfTask *task)
{
  return &((CfConvertTask *) task)->scale_arguments;
}

gboolean
cf_scale_configure_cuda (CfConvertTask *self, GError **error)
{
  CfScalePlan *plan = &self->scale;

  if (!cf_filter_set_upload (
          &self->scale_filters, &self->task, plan->filters, error))
    return FALSE;
  for (int i = 0; i < 2; i++)
    plan->gain_map[i] = self->plan.gain_map[i].factors;
  cf_scale_arguments_init (
      &self->scale_arguments, plan, self->task.call.in, self->task.call.out);
  return TRUE;
}

gboolean
cf_scale_suits_gain (const CfTask *task)
{
  return cf_scale_suits (task) &&
      ((const CfConvertTask *) task)->scale.plain_gain;
}

gboolean
cf_scale_apply_gain (CfTask *task, GError **error)
{
  const CfScalePlan *plan = &((CfConvertTask *) task)->scale;
  const CfImage *in = task->call.in, *out = task->call.out;
  CfGainArguments args = { .shift = plan->shift, .max_value = plan->out_max };
  CfLaunch launch = { cf_scale_fatbin,
    in->format.sample_size == 1 ? "cf_scale_gain_8" : "cf_scale_gain_16",
    .block = { WARP, CF_GAIN_WARPS } };

  for (int i = 0; i < in->format.n_planes; i++) {
    CfGainRows *plane = &args.plane[i];
    CfRowUnit unit = cf_image_row_unit (in, i);

    *plane = (CfGainRows){ in->plane[i], out->plane[i],
      unit.length * in->format.sample_size, unit.rows,
      cf_image_spare_byte (in) };
    /* The slots repeat within four samples, unless there are three, which have
     * the same levels. */
    for (int k = 0; k < CF_MAX_SLOTS; k++) {
      const CfScaleChannel *channel = &plan->channel[unit.slot[k].component];

      plane->levels[k] = channel->levels;
      plane->levels[k].pivot += CF_BIAS - channel->bias;
    }
    cf_bands_append (&args.bands, launch.grid,
        cf_ceil_div (plane->row_bytes, WARP * VECTOR_BYTES),
        cf_ceil_div (plane->rows, CF_GAIN_WARPS * CF_GAIN_ROWS));
  }
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}

/* Returns the number of output bytes per window that suits all parts, or 0. */
static int
bilinear_window (const CfScaleArguments *args)
{
  int bytes = 4;

  for (int i = 0; i < args->n_parts; i++)
    bytes = MIN (bytes, cf_scale_part_bytes_per_window (args, &args->part[i]));
  return bytes;
}

gboolean
cf_scale_suits_bilinear (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);
  CfScaleMethod method = ((const CfConvertTask *) task)->filters.method;
  bool has_negative_weights =
      method == CF_SCALE_CUBIC || method == CF_SCALE_LANCZOS;
  bool keeps_planes = args->in_size == args->out_size &&
      task->call.in->format.n_planes == task->call.out->format.n_planes;
  bool aligned = args->in_aligned && args->out_aligned;

  return cf_scale_suits (task) && keeps_planes && aligned &&
      !has_negative_weights && !args->gain_map[0] &&
      (args->in_size == 1 || !args->has_levels) && bilinear_window (args) > 0;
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

gboolean
cf_scale_suits_nearest (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);

  return ((const CfConvertTask *) task)->filters.method == CF_SCALE_NEAREST &&
      args->in_size == 1 && !args->has_levels && cf_scale_suits_bilinear (task);
}

gboolean
cf_scale_nearest (CfTask *task, GError **error)
{
  return resize_words (task, "cf_scale_nearest", CF_NEAREST_BATCH, error);
}

/* Returns whether the kernel should work directly in host memory. Narrow pixels
 * make short PCIe requests. On a large frame, those cost more than copying the
 * frame does, unless most rows are skipped. */
gboolean
cf_scale_reads_host_well (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);
  const CfImage *in = task->call.in;

  return args->in_size == 1 && args->part[0].n_slots != 3 &&
      (bilinear_window (args) == 4 || args->ratio > 2 ||
          in->width * in->height <= LARGE_FRAME_PIXELS);
}

gboolean
cf_scale_bilinear (CfTask *task, GError **error)
{
  static const char *const by_window[] = { [1] = "cf_scale_bilinear_1",
    [2] = "cf_scale_bilinear_2",
    [4] = "cf_scale_bilinear_4" };
  const CfScaleArguments *args = arguments_of (task);
  int window = bilinear_window (args);

  return resize_words (task,
      args->part[0].n_slots == 3 ? "cf_scale_bilinear_rgb"
          : args->in_size == 2   ? "cf_scale_bilinear_16"
                                 : by_window[window],
      CF_BILINEAR_BATCH (window), error);
}

gboolean
cf_scale_suits_tiles (const CfTask *task)
{
  const CfScaleArguments *args = arguments_of (task);
  /* For 8-bit input, the kernel needs quantised weights, which are too coarse
   * for a deeper output. */
  bool fit = cf_scale_suits (task) && args->out_size <= args->in_size;

  for (int i = 0; i < args->n_parts; i++)
    fit &= args->part[i].tile_units > 0;
  return fit;
}

gboolean
cf_scale_in_tiles (CfTask *task, GError **error)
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
