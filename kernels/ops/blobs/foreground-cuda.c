/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/bands.h"
#include "kernels/ops/blobs/foreground.h"
#include "kernels/ops/blobs/steps-cuda.h"

/* Lower or more bands would spend more on their starting sums than they gain by
 * running in parallel. */
#define MIN_BAND_ROWS 4
#define BANDS_PER_MULTIPROCESSOR 2

extern const unsigned long long cf_foreground_fatbin[];

#define KERNEL_NAME(PACKING) \
  [CF_PACKING_##PACKING] = "cf_blobs_compare_colors_" #PACKING,
static const char *const color_kernels[] = { CF_FOR_EACH_PACKING (
    KERNEL_NAME) };

static gboolean
is_deep (const CfBlobsTask *self)
{
  return self->task.call.in->format.sample_size == 2;
}

static gboolean
launch_otsu (CfBlobsTask *self, CfBlobsArguments *blobs, GError **error)
{
  CfStream *stream = CF_TASK_STREAM (&self->task);
  const CfGrayReader *reader = &self->plan.reader;
  int n_runs = cf_ceil_div (reader->width, CF_RUN) * reader->height;
  int n_ranges = is_deep (self) ? (1 << 16) / CF_BLOBS_OTSU_COUNTERS : 1;
  int fitting = MAX (stream->device->multiprocessors / n_ranges, 1);
  CfBlobsOtsuArguments args = { *reader, blobs->mask, self->plan.words_per_row,
    cf_task_reserve (&self->task, &self->histogram, CF_MEMORY_DEVICE,
        sizeof (CfBlobsOtsuState), error) };
  CfLaunch launch = { cf_foreground_fatbin,
    is_deep (self) ? "cf_blobs_otsu_16" : "cf_blobs_otsu_8",
    { MIN (cf_ceil_div (n_runs, CF_BLOBS_OTSU_THREADS), fitting), n_ranges },
    { CF_BLOBS_OTSU_THREADS } };

  if (!args.state)
    return FALSE;
  blobs->least_value = &args.state->least_value;
  return cf_stream_launch (stream, &launch, &args, error);
}

static int
round_up (int count, int multiple)
{
  return cf_ceil_div (count, multiple) * multiple;
}

static int
choose_band_rows (const CfBlobsTask *self)
{
  const CfDevice *device = CF_TASK_STREAM (&self->task)->device;
  int height = self->plan.reader.height;
  int fastest =
      cf_ceil_div (height, device->multiprocessors * BANDS_PER_MULTIPROCESSOR);
  /* The frame and the rows above it may each end with part of a band. */
  int least =
      cf_ceil_div (height + self->window.radius, CF_BLOBS_MAX_BANDS - 2);

  return MAX (MAX (fastest, MIN_BAND_ROWS), least);
}

static CfBlobsLocalArguments
plan_local (const CfBlobsTask *self)
{
  const int widest = CF_BLOBS_SPAN_RUNS * CF_RUN;
  int radius = self->window.radius, height = self->plan.reader.height;
  CfBlobsLocalArguments args = {
    .reader = self->plan.reader,
    .window = self->window,
    .padded_width = round_up (self->plan.reader.width, CF_RUN),
    .band_rows = choose_band_rows (self),
    .halo = round_up (radius + 1, CF_RUN),
    .words_per_row = self->plan.words_per_row,
  };

  args.n_bands = cf_ceil_div (height, args.band_rows);
  args.lead_bands = cf_ceil_div (radius, args.band_rows);

  int n_spans = args.padded_width <= widest
      ? 1
      : cf_ceil_div (args.padded_width, widest - 2 * args.halo);
  args.step = round_up (cf_ceil_div (args.padded_width, n_spans), CF_RUN);
  return args;
}

static gboolean
launch_local (CfBlobsTask *self, const CfBlobsArguments *blobs, GError **error)
{
  CfStream *stream = CF_TASK_STREAM (&self->task);
  CfBlobsLocalArguments args = plan_local (self);
  int span = MIN (args.step + 2 * args.halo, args.padded_width);
  CfLaunch sum = { cf_foreground_fatbin,
    is_deep (self) ? "cf_blobs_sum_columns_16" : "cf_blobs_sum_columns_8",
    { cf_ceil_div (args.padded_width, CF_BLOBS_STRIP_RUNS * CF_RUN) },
    { round_up (
        (args.lead_bands + args.n_bands) * CF_BLOBS_STRIP_RUNS, WARP) } };
  CfLaunch compare = { cf_foreground_fatbin,
    is_deep (self) ? "cf_blobs_compare_means_16" : "cf_blobs_compare_means_8",
    { cf_ceil_div (args.padded_width, args.step), args.n_bands },
    { round_up (span / CF_RUN, WARP) },
    .shared_bytes = cf_blobs_prefix_place (span + 2 * args.halo) *
        (is_deep (self) ? sizeof (uint64_t) : sizeof (uint32_t)),
    .starts_early = TRUE };

  args.bits = blobs->bits;
  args.columns = cf_task_reserve (&self->task, &self->columns, CF_MEMORY_DEVICE,
      sizeof (uint32_t) * args.padded_width * args.n_bands, error);
  return args.columns && cf_stream_launch (stream, &sum, &args, error) &&
      cf_stream_launch (stream, &compare, &args, error);
}

static gboolean
launch_over_runs (
    CfBlobsTask *self, const char *kernel, gconstpointer args, GError **error)
{
  const CfImage *in = self->task.call.in;
  CfLaunch launch = { cf_foreground_fatbin, kernel,
    { cf_ceil_div (in->width, CF_BLOBS_BLOCK_RUNS * CF_RUN),
        cf_ceil_div (in->height, CF_BLOBS_BLOCK_ROWS) },
    { CF_BLOBS_BLOCK_RUNS, CF_BLOBS_BLOCK_ROWS } };

  return cf_stream_launch (CF_TASK_STREAM (&self->task), &launch, args, error);
}

static gboolean
launch_color (CfBlobsTask *self, const CfBlobsArguments *blobs, GError **error)
{
  CfBlobsColorArguments args = { cf_blobs_color_reader_new (self->task.call.in),
    self->color_range, blobs->bits, self->plan.words_per_row };

  return launch_over_runs (
      self, color_kernels[args.reader.gray.packing], &args, error);
}

gboolean
cf_blobs_launch_method (
    CfBlobsTask *self, CfBlobsArguments *args, GError **error)
{
  switch (self->method) {
    case CF_BLOBS_OTSU:
      return launch_otsu (self, args, error);
    case CF_BLOBS_LOCAL:
      return launch_local (self, args, error);
    case CF_BLOBS_COLOR:
      return launch_color (self, args, error);
    default:
      return TRUE;
  }
}

gboolean
cf_blobs_launch_mask (
    CfBlobsTask *self, const CfBlobsArguments *args, GError **error)
{
  CfBlobsDrawArguments draw = { self->writer, args->bits,
    self->plan.words_per_row };

  return launch_over_runs (self,
      is_deep (self) ? "cf_blobs_draw_16" : "cf_blobs_draw_8", &draw, error);
}
