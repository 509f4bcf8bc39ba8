/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/timing.h"

#include "benchmarks/report.h"
#include "benchmarks/words.h"
#include "tests/support/card.h"

#define GIBIBYTE ((gsize) 1 << 30)
#define BATCH_MICROSECONDS 500
#define MAX_BATCHES 7
#define CHECKSUM_THREADS 65536

#define MUST(function, ...) \
  G_STMT_START \
  { \
    g_autoptr (GError) error = NULL; \
    CF_CUDA (&error, function, __VA_ARGS__); \
    exit_on_error (error); \
  } \
  G_STMT_END

extern const long long words_fatbin[];

static void
launch (
    Bench *bench, const char *kernel, gsize threads, WordsArguments arguments)
{
  g_autoptr (GError) error = NULL;
  CfLaunch description = { words_fatbin, kernel,
    { (threads + WORDS_BLOCK - 1) / WORDS_BLOCK }, { WORDS_BLOCK } };

  cf_stream_launch (bench->stream, &description, &arguments, &error);
  exit_on_error (error);
}

void
bench_clear (Bench *bench, guint8 *data, int value, gsize size)
{
  MUST (
      cuMemsetD8Async, (CUdeviceptr) data, value, size, bench->stream->handle);
}

Bench *
bench_open (void)
{
  Bench *bench = g_new0 (Bench, 1);

  bench->stream = (CfStream *) backend_open ("cuda");
  bench->noise =
      (Arena){ backend_allocate (&bench->stream->backend, GIBIBYTE), GIBIBYTE };
  bench->flat =
      (Arena){ backend_allocate (&bench->stream->backend, GIBIBYTE / 2),
        GIBIBYTE / 2 };
  bench->output =
      (Arena){ backend_allocate (&bench->stream->backend, GIBIBYTE), GIBIBYTE };
  bench->checksum =
      backend_allocate (&bench->stream->backend, sizeof (guint64));

  gsize words = bench->noise.size / sizeof (guint64);
  launch (bench, "words_randomize", words,
      (WordsArguments){ NULL, bench->noise.data, words });
  bench_clear (bench, bench->flat.data, 0x64, bench->flat.size);
  return bench;
}

void
bench_close (Bench *bench)
{
  cf_backend_release (
      &bench->stream->backend, CF_MEMORY_DEVICE, bench->noise.data);
  cf_backend_release (
      &bench->stream->backend, CF_MEMORY_DEVICE, bench->flat.data);
  cf_backend_release (
      &bench->stream->backend, CF_MEMORY_DEVICE, bench->output.data);
  cf_backend_release (
      &bench->stream->backend, CF_MEMORY_DEVICE, bench->checksum);
  backend_close (&bench->stream->backend);
  g_free (bench);
}

char *
card_name (void)
{
  __typeof__ (cuDeviceGetName) *get_name =
      card_driver_function ("cuDeviceGetName");
  g_autoptr (GError) error = NULL;
  char name[256] = "";

  cf_driver_check (get_name (name, sizeof name, 0), "cuDeviceGetName", &error);
  exit_on_error (error);
  return g_strdup (name);
}

guint8 *
arena_next (Arena *arena, gsize size)
{
  size = (size + 511) / 512 * 512;
  g_assert (size <= arena->size);
  if (arena->used + size > arena->size)
    arena->used = 0;
  arena->used += size;
  return arena->data + arena->used - size;
}

static double
microseconds_between (CUevent start, CUevent end)
{
  static __typeof__ (cuEventElapsedTime) *elapsed;
  g_autoptr (GError) error = NULL;
  float milliseconds = 0;

  if (!elapsed)
    elapsed = card_driver_function (G_STRINGIFY (cuEventElapsedTime));
  cf_driver_check (
      elapsed (&milliseconds, start, end), "cuEventElapsedTime", &error);
  exit_on_error (error);
  return 1000.0 * milliseconds;
}

/* One more batch comes first, to warm up and to fill the queue. */
static double
time_batches (Bench *bench, BenchRunFunc *run, gconstpointer data,
    int n_batches, int runs)
{
  CUevent ends[MAX_BATCHES + 1];
  double times[MAX_BATCHES];

  for (int i = 0; i <= n_batches; i++)
    MUST (cuEventCreate, &ends[i], CU_EVENT_DEFAULT);
  for (int i = 0; i <= n_batches; i++) {
    for (int n = 0; n < runs; n++)
      run (bench, data);
    MUST (cuEventRecord, ends[i], bench->stream->handle);
  }
  MUST (cuEventSynchronize, ends[n_batches]);

  for (int i = 0; i < n_batches; i++)
    times[i] = microseconds_between (ends[i], ends[i + 1]) / runs;
  for (int i = 0; i <= n_batches; i++)
    MUST (cuEventDestroy, ends[i]);
  return report_percentile (times, n_batches, 0.5);
}

double
bench_time (Bench *bench, BenchRunFunc *run, gconstpointer data)
{
  double estimate = time_batches (bench, run, data, 1, 1);
  int runs = BATCH_MICROSECONDS / MAX (estimate, 4) + 1;

  return time_batches (bench, run, data,
      estimate > 4 * BATCH_MICROSECONDS ? 3 : MAX_BATCHES, runs);
}

static void
run_copy (Bench *bench, gconstpointer data)
{
  gsize size = *(const gsize *) data;

  launch (bench, "words_copy", size / 16,
      (WordsArguments){ arena_next (&bench->noise, size),
          arena_next (&bench->output, size), size / 16 });
}

double
bench_time_copy (Bench *bench, gsize traffic)
{
  return bench_time (bench, run_copy, &(gsize){ traffic / 2 });
}

guint64
bench_checksum (Bench *bench, const guint8 *data, gsize size)
{
  guint64 sum = 0;

  bench_clear (bench, bench->checksum, 0, sizeof sum);
  launch (bench, "words_checksum", CHECKSUM_THREADS,
      (WordsArguments){ data, bench->checksum, size / sizeof sum });
  backend_download (&bench->stream->backend, &sum, bench->checksum, sizeof sum);
  return sum;
}
