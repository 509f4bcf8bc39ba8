/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/pipelines/table.h"

#include "benchmarks/report.h"
#include "gst/engine/gstcfformat.h"
#include "kernels/core/threads.h"
#include "tests/support/gpu.h"

#include <math.h>

#define COPY_ROUNDS 50
/* The camera has as many frames, so the CPU's cache helps both equally. */
#define COPY_FRAMES 4

static const ReportColumn columns[] = {
  { "job", -14 },
  { "frame", -14 },
  { "source", -8 },
  { "streams", 7 },
  { "by", -12 },
  { "fps", 8 },
  { "us", 8, 1 },
  { "median_us", 9 },
  { "p99_us", 8 },
  { "max_us", 8 },
  { "cpu_us", 8, 1 },
  { "cores", 6, 2 },
  { "own_cores", 10, 2 },
};

static const char *const source_names[] = { "pool", "own", "wrapped", "cuda",
  "cudasrc" };

TableOptions table_options = { .seconds = 1 };

void
table_start (void)
{
  report_start (columns, G_N_ELEMENTS (columns));
}

void
table_add_row (
    const char *job, const Race *race, const char *by, RaceResult result)
{
  g_autofree char *frame = g_strdup_printf (
      "%dx%d %s", race->info.width, race->info.height, race->info.finfo->name);
  double microseconds = 1e6 / result.frames_per_second;

  report_add_row ((ReportCell[]){ { job }, { frame },
      { source_names[race->source] }, { NULL, race->streams }, { by },
      { NULL, result.frames_per_second }, { NULL, microseconds },
      { NULL, result.latency }, { NULL, result.latency_99 },
      { NULL, result.latency_max }, { NULL, result.cores * microseconds },
      { NULL, result.cores }, { NULL, result.own_cores } });
}

gboolean
table_wants (const char *job, const Race *race, const char *by)
{
  g_autofree char *name = g_strjoin (
      " ", job, race->info.finfo->name, source_names[race->source], by, NULL);

  return !table_options.only ||
      g_regex_match_simple (table_options.only, name, 0, 0);
}

void
table_add_race (const char *job, Race race, const char *by, const char *filters)
{
  race.filters = filters;
  if (table_wants (job, &race, by))
    table_add_row (job, &race, by,
        race_run (&race,
            race.period ? 4 * table_options.seconds : table_options.seconds));
}

typedef struct {
  const Race *race;
  gsize in_size, out_size;
  CfStream *up, *down;
  int n_threads;
  guint8 *pageable, *pinned, *device;
} Copies;

static void
cross_pcie (const Copies *copies, int round)
{
  GError *error = NULL;

  if (!CF_CUDA (&error, cuMemcpyHtoDAsync, (CUdeviceptr) copies->device,
          copies->pinned, copies->in_size, copies->up->handle) ||
      !CF_CUDA (&error, cuMemcpyDtoHAsync, copies->pinned + copies->in_size,
          (CUdeviceptr) copies->device + copies->in_size, copies->out_size,
          copies->down->handle) ||
      !CF_CUDA (&error, cuStreamSynchronize, copies->up->handle) ||
      !CF_CUDA (&error, cuStreamSynchronize, copies->down->handle))
    exit_on_error (error);
}

static void
stage (const Copies *copies, int round)
{
  CfImage from, to;

  gst_cf_image_init (&from, &copies->race->info,
      copies->pageable + round % COPY_FRAMES * copies->in_size);
  gst_cf_image_init (&to, &copies->race->info, copies->pinned);
  cf_threads_copy_image (copies->n_threads, &from, &to);
}

static void
add_median (const char *job, const char *by,
    void (*copy) (const Copies *, int round), const Copies *copies)
{
  double times[COPY_ROUNDS];

  if (!table_wants (job, copies->race, by))
    return;
  for (int i = 0; i < COPY_ROUNDS; i++) {
    if (copies->race->period)
      g_usleep (copies->race->period / GST_USECOND);

    GstClockTime start = gst_util_get_timestamp ();
    copy (copies, i);
    times[i] = (double) (gst_util_get_timestamp () - start) / GST_USECOND;
  }

  double median = report_percentile (times, COPY_ROUNDS, 0.5);
  table_add_row (job, copies->race, by,
      (RaceResult){ 1e6 / median, median, NAN, NAN, NAN, NAN });
}

static Copies
copies_open (const Race *race, gsize in_size, gsize out_size)
{
  CfStream *stream = (CfStream *) gpu_open_stream ();
  GError *error = NULL;
  Copies copies = { race, in_size, out_size, stream, stream,
    .pinned = cf_stream_allocate (
        stream, CF_MEMORY_PINNED, in_size + out_size, &error),
    .device = backend_allocate (&stream->backend, in_size + out_size) };

  exit_on_error (error);
  return copies;
}

static void
copies_close (const Copies *copies)
{
  cf_driver_free (CF_MEMORY_PINNED, copies->pinned);
  cf_driver_free (CF_MEMORY_DEVICE, copies->device);
  gpu_close_stream (&copies->up->backend);
}

void
table_add_copies (
    const char *job, const Race *race, gsize in_size, gsize out_size)
{
  Copies copies = copies_open (race, in_size, out_size);

  add_median (job, "in-turn", cross_pcie, &copies);
  copies.down = (CfStream *) gpu_open_stream ();
  add_median (job, "at-once", cross_pcie, &copies);
  gpu_close_stream (&copies.down->backend);
  copies_close (&copies);
}

void
table_add_staging (const char *job, const Race *race)
{
  Copies copies = copies_open (race, race->info.size, 0);
  gsize size = COPY_FRAMES * race->info.size;

  copies.pageable = memset (g_malloc (size), 1, size);
  copies.n_threads = 1;
  add_median (job, "pin-1-thread", stage, &copies);
  copies.n_threads = 0;
  add_median (job, "pin-threads", stage, &copies);
  g_free (copies.pageable);
  copies_close (&copies);
}
