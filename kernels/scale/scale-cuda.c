/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/backend.h"
#include "kernels/cuda/stream.h"
#include "kernels/scale/launch.h"
#include "kernels/units.h"

extern const unsigned long long cf_scale_fatbin[];

/* The serials of what the device holds. */
typedef struct {
  unsigned tables, gain_map[2];
} Uploaded;

/* The device's copy of @data, renewed if @serial is not the one @uploaded. The
 * stream orders that after earlier frames; the wait frees @data for changes. */
static void *
mirror (CfWorker *worker, const char *name, const void *data, size_t size,
    unsigned serial, unsigned *uploaded, GError **error)
{
  bool current = *uploaded == serial;

  *uploaded = 0;
  void *copy = cf_worker_keep (worker, name, CF_MEMORY_DEVICE, size, error);
  if (!copy)
    return NULL;
  if (!current &&
      !(CF_CUDA (error, cuMemcpyHtoDAsync, (CUdeviceptr) copy, data, size,
            worker->stream->handle) &&
          cf_stream_finish (worker->stream, error)))
    return NULL;

  *uploaded = serial;
  return copy;
}

static void
relocate (CfFilter *filter, const uint8_t *from, const uint8_t *to)
{
  filter->first = (const int *) (to + ((const uint8_t *) filter->first - from));
  filter->weights =
      (const float *) (to + ((const uint8_t *) filter->weights - from));
}

/* Points the filters and gain maps of @plan at what the device holds. */
static gboolean
upload (CfWorker *worker, CfScalePlan *plan, const CfFilterTables *tables,
    GError **error)
{
  Uploaded *uploaded = cf_worker_keep (
      worker, "scale-uploaded", CF_MEMORY_HOST, sizeof *uploaded, error);
  const uint8_t *copy = uploaded
      ? mirror (worker, "scale-device-tables", tables->data, tables->size,
            tables->serial, &uploaded->tables, error)
      : NULL;

  if (!copy)
    return FALSE;
  for (size_t i = 0; i < G_N_ELEMENTS (plan->filters); i++) {
    relocate (&plan->filters[i].x, tables->data, copy);
    relocate (&plan->filters[i].y, tables->data, copy);
  }

  for (int i = 0; i < 2 && plan->gain_map[i].factors; i++) {
    CfGainMap *map = &plan->gain_map[i];

    map->factors =
        mirror (worker, i ? "scale-device-chroma-map" : "scale-device-map",
            map->factors, sizeof (float) * map->width * map->height,
            map->serial, &uploaded->gain_map[i], error);
    if (!map->factors)
      return FALSE;
  }
  return TRUE;
}

static gboolean
apply_gain (CfWorker *worker, const CfScalePlan *plan, const CfImage *in,
    const CfImage *out, GError **error)
{
  CfGainArgs args = { .shift = plan->shift, .max_code = plan->out_max };
  CfLaunch launch = { cf_scale_fatbin,
    in->format.sample_size == 1 ? "cf_scale_gain_8" : "cf_scale_gain_16",
    .block = { WARP, CF_GAIN_WARPS } };

  for (int i = 0; i < in->format.n_planes; i++) {
    CfGainPlane *plane = &args.plane[i];

    *plane = (CfGainPlane){ in->plane[i], out->plane[i],
      cf_image_row_bytes (in, i), cf_image_rows (in, i), plan->spare };
    cf_bands_append (&args.bands, launch.grid,
        cf_ceil_div (plane->row_bytes, WARP * VECTOR_BYTES),
        cf_ceil_div (plane->rows, CF_GAIN_WARPS * CF_GAIN_ROWS));
  }

  /* Layouts repeat within four samples, or have three with the same levels. */
  for (int c = 0; c < plan->n_channels; c++) {
    const CfScaleChannel *channel = &plan->channel[c];
    CfGainPlane *plane = &args.plane[channel->plane];

    for (int i = channel->offset; i < 4; i += channel->step) {
      plane->levels[i] = channel->levels;
      plane->levels[i].pivot += CF_BIAS - plan->bias;
    }
  }
  return cf_stream_launch (worker->stream, &launch, &args, error);
}

/* The result of cf_scale_job_bytes_per_window() that suits all jobs; 0 if the
 * bilinear kernels cannot do the work. They take no negative weights. */
static int
bilinear_window (const CfScaleArgs *args, const CfImage *in, const CfImage *out,
    CfScaleMethod method)
{
  int bytes = 4;

  if (args->in_size != args->out_size ||
      (args->in_size > 1 && args->has_levels) || !args->in_aligned ||
      !args->out_aligned || in->format.n_planes != out->format.n_planes ||
      args->gain_map[0] || args->horizontal_first || method == CF_SCALE_CUBIC ||
      method == CF_SCALE_LANCZOS)
    return 0;

  for (int i = 0; i < args->n_jobs; i++)
    bytes = MIN (bytes, cf_scale_job_bytes_per_window (args, &args->job[i]));
  return bytes;
}

static const char *
bilinear_kernel (const CfScaleArgs *args, int window)
{
  static const char *const by_window[] = { [1] = "cf_scale_bilinear_1",
    [2] = "cf_scale_bilinear_2",
    [4] = "cf_scale_bilinear_4" };

  if (args->in_size == 2)
    return "cf_scale_bilinear_16";
  return args->job[0].n_slots == 3 ? "cf_scale_bilinear_rgb"
                                   : by_window[window];
}

static gboolean
resize_bilinear (
    CfWorker *worker, CfScaleArgs *args, int window, GError **error)
{
  CfLaunch launch = { cf_scale_fatbin, bilinear_kernel (args, window),
    .block = { CF_BILINEAR_THREADS } };
  CfBandWork work = { args->n_jobs };

  for (int i = 0; i < args->n_jobs; i++) {
    work.columns[i] =
        cf_ceil_div (args->job[i].units * args->job[i].n_slots * args->out_size,
            4 * CF_BILINEAR_THREADS);
    work.rows[i] = args->job[i].rows;
  }
  args->band_rows = cf_bands_balance (&args->bands, launch.grid, &work,
      CF_BILINEAR_BLOCKS * worker->stream->device->multiprocessors, 1,
      CF_BILINEAR_BATCH (window));
  return cf_stream_launch (worker->stream, &launch, args, error);
}

/* Sets the jobs' tile widths, and returns whether tiles can do the work. */
static bool
fit_tiles (CfScaleArgs *args)
{
  bool fit = !args->horizontal_first;

  for (int i = 0; i < args->n_jobs; i++) {
    args->job[i].tile_units = cf_scale_job_tile_units (args, &args->job[i]);
    fit &= args->job[i].tile_units > 0;
  }
  return fit;
}

static gboolean
resize_tiles (CfWorker *worker, CfScaleArgs *args, GError **error)
{
  CfLaunch launch = {
    .fatbin = cf_scale_fatbin,
    .kernel = args->in_size == 1 ? "cf_scale_tile_8" : "cf_scale_tile_16",
    .block = { CF_TILE_THREADS },
    .shared_bytes = sizeof (CfTile),
  };

  for (int i = 0; i < args->n_jobs; i++)
    cf_bands_append (&args->bands, launch.grid,
        cf_ceil_div (args->job[i].units, args->job[i].tile_units),
        cf_ceil_div (args->job[i].rows, CF_TILE_ROWS));
  return cf_stream_launch (worker->stream, &launch, args, error);
}

static gboolean
resize_in_passes (CfWorker *worker, CfScaleArgs *args, const CfScalePlan *plan,
    GError **error)
{
  /* Luma, or any channel of RGB, is the largest. */
  const CfFilter *x = &plan->filters[0].x, *y = &plan->filters[0].y;
  int width = args->horizontal_first ? x->size : x->source_size;
  int height = args->horizontal_first ? y->source_size : y->size;
  int n_slots = args->job[args->n_jobs - 1].first_slot +
      args->job[args->n_jobs - 1].n_slots;
  size_t frame = (size_t) width * height;
  float *next = cf_worker_keep (worker, "scale-between", CF_MEMORY_DEVICE,
      plan->n_channels * frame * sizeof (float), error);
  CfLaunch first = { cf_scale_fatbin, "cf_scale_first_pass",
    { cf_ceil_div (width, CF_PASS_THREADS), height, n_slots },
    { CF_PASS_THREADS } };
  CfLaunch second = { cf_scale_fatbin, "cf_scale_second_pass",
    { cf_ceil_div (args->job[0].units, CF_PASS_THREADS), args->job[0].rows,
        n_slots },
    { CF_PASS_THREADS } };

  if (!next)
    return FALSE;
  for (int i = 0; i < n_slots; i++) {
    bool second_luma = args->slot[i].phase > 0;

    args->between[i] = second_luma ? args->between[i - 2] : next;
    next += second_luma ? 0 : frame;
  }
  return cf_stream_launch (worker->stream, &first, args, error) &&
      cf_stream_launch (worker->stream, &second, args, error);
}

gboolean
cf_scale_cuda (CfWorker *worker, const CfImage *in, const CfImage *out,
    const CfScaleParams *params, GError **error)
{
  CfScalePlan plan;
  CfScaleArgs args;
  const CfFilterTables *tables =
      cf_scale_plan (&plan, worker, in, out, params, error);

  if (!tables)
    return FALSE;
  if (plan.plain_gain)
    return apply_gain (worker, &plan, in, out, error);
  if (!upload (worker, &plan, tables, error))
    return FALSE;

  cf_scale_args_init (&args, &plan, in, out);

  int window = bilinear_window (&args, in, out, params->method);
  if (window > 0)
    return resize_bilinear (worker, &args, window, error);
  if (fit_tiles (&args))
    return resize_tiles (worker, &args, error);
  return resize_in_passes (worker, &args, &plan, error);
}
