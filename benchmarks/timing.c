/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/timing.h"

#include "benchmarks/report.h"
#include "benchmarks/words.h"
#include "tests/support/gpu.h"

#define GIBIBYTE ((gsize) 1 << 30)
#define BATCH_MICROSECONDS 500
#define MAX_BATCHES 7
#define CHECKSUM_THREADS 65536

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
  GPU_CALL (
      cuMemsetD8Async, (CUdeviceptr) data, value, size, bench->stream->handle);
}

Bench *
bench_open (void)
{
  CfBackend *backend = backend_open ("cuda");
  Bench *bench = g_new0 (Bench, 1);

  bench->stream = (CfStream *) backend;
  bench->noise = (Arena){ backend_allocate (backend, GIBIBYTE), GIBIBYTE };
  bench->flat =
      (Arena){ backend_allocate (backend, GIBIBYTE / 2), GIBIBYTE / 2 };
  bench->drawn =
      (Arena){ backend_allocate (backend, GIBIBYTE / 4), GIBIBYTE / 4 };
  bench->output = (Arena){ backend_allocate (backend, GIBIBYTE), GIBIBYTE };
  bench->checksum = backend_allocate (backend, sizeof (guint64));

  gsize words = bench->noise.size / sizeof (guint64);
  launch (bench, "words_randomize", words,
      (WordsArguments){ NULL, bench->noise.data, words });
  bench_clear (bench, bench->flat.data, 0x64, bench->flat.size);
  return bench;
}

void
bench_close (Bench *bench)
{
  CfBackend *backend = &bench->stream->backend;

  cf_backend_release (backend, CF_MEMORY_DEVICE, bench->noise.data);
  cf_backend_release (backend, CF_MEMORY_DEVICE, bench->flat.data);
  cf_backend_release (backend, CF_MEMORY_DEVICE, bench->drawn.data);
  cf_backend_release (backend, CF_MEMORY_DEVICE, bench->output.data);
  cf_backend_release (backend, CF_MEMORY_DEVICE, bench->checksum);
  backend_close (backend);
  g_free (bench);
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

Arena *
bench_input (Bench *bench, const Workload *workload)
{
  if (workload->draw)
    return &bench->drawn;
  return workload->flat ? &bench->flat : &bench->noise;
}

void
bench_draw_input (Bench *bench, const Workload *workload)
{
  g_autofree guint8 *frame = workload_draw_input (workload);
  Arena *arena = &bench->drawn;
  gsize size = workload->in.size;

  arena->used = 0;
  guint8 *first = arena_next (arena, size), *place = first;
  gsize n_uploads = 0;
  do {
    backend_upload (&bench->stream->backend, place,
        frame + n_uploads++ % 2 * workload_next_frame (workload), size);
    place = arena_next (arena, size);
  } while (place != first);
}

/* An extra batch runs first, to warm up the GPU and to fill its queue. */
static double
time_batches (Bench *bench, BenchRunFunc *run, gconstpointer data,
    int n_batches, int runs)
{
  CUevent ends[MAX_BATCHES + 1];
  double times[MAX_BATCHES];

  for (int i = 0; i <= n_batches; i++)
    GPU_CALL (cuEventCreate, &ends[i], CU_EVENT_DEFAULT);
  for (int i = 0; i <= n_batches; i++) {
    for (int n = 0; n < runs; n++)
      run (bench, data);
    gpu_check (cf_driver.cuEventRecord (ends[i], bench->stream->handle),
        "cuEventRecord");
  }
  GPU_CALL (cuEventSynchronize, ends[n_batches]);

  for (int i = 0; i < n_batches; i++) {
    float milliseconds = 0;

    GPU_CALL (cuEventElapsedTime, &milliseconds, ends[i], ends[i + 1]);
    times[i] = 1000.0 * milliseconds / runs;
  }
  for (int i = 0; i <= n_batches; i++)
    GPU_CALL (cuEventDestroy, ends[i]);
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
