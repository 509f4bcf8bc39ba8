/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/verify.h"

#include "benchmarks/words.h"
#include "tests/support/gpu.h"

/* Each thread holds an output frame of up to 600 MB. */
#define MAX_THREADS 16
/* An analyser's earlier frame starts this many bytes into the input. */
#define EARLIER_FRAME 4096
#define POISON 0xa5

typedef struct {
  /* These are host copies of the start of the GPU's arenas. */
  guint8 *noise, *flat;
} Inputs;

static gsize
output_size (const Workload *workload)
{
  return workload->benchmark->results_size
      ? 0
      : GST_ROUND_UP_8 (workload->out.size);
}

static guint64
checksum_words (const guint64 *words, gsize size)
{
  guint64 checksum = 0;

  for (gsize i = 0; i < size / sizeof *words; i++)
    checksum += words_checksum_term (words[i], i);
  return checksum;
}

/* Returns the checksum of the results, or 0 for a filter. An analyser first
 * runs on an earlier frame, because it may compare the next one with that. For
 * a drawn input without draw_next, both are the same frame. A filter with
 * draw_next has an earlier frame too. */
static guint64
run_once (
    const Workload *workload, CfBackend *backend, guint8 *input, guint8 *output)
{
  gsize results_size = workload->benchmark->results_size;

  /* The background model of an earlier row would change the results. */
  if (workload->draw_next)
    cf_backend_reset (backend);
  if (results_size || workload->draw_next) {
    workload_run (workload, backend,
        input + (workload->draw ? 0 : EARLIER_FRAME), output);
    workload_collect (workload, backend);
  }
  workload_run (
      workload, backend, input + workload_next_frame (workload), output);
  return checksum_words (workload_collect (workload, backend), results_size);
}

static void
prepare_row (gpointer data, gpointer user_data)
{
  Row *row = data;
  const Inputs *inputs = user_data;
  CfBackend *cpu = cf_cpu_backend_new ();
  gsize size = output_size (row->workload);
  g_autofree guint64 *output = memset (g_malloc (size + 1), POISON, size);
  g_autofree guint8 *drawn =
      row->workload->draw ? workload_draw_input (row->workload) : NULL;
  guint8 *plain = row->workload->flat ? inputs->flat : inputs->noise;

  row->checksum =
      run_once (row->workload, cpu, drawn ? drawn : plain, (guint8 *) output);
  row->checksum += checksum_words (output, size);
  cf_cpu_backend_free (cpu);
}

static guint8 *
download_input (Bench *bench, const GPtrArray *rows, gboolean flat)
{
  gsize size = EARLIER_FRAME;

  for (guint i = 0; i < rows->len; i++) {
    const Workload *workload = ((Row *) rows->pdata[i])->workload;

    if (workload->flat == flat)
      size = MAX (size, workload->in.size + EARLIER_FRAME);
  }

  guint8 *bytes = g_malloc (size);
  backend_download (&bench->stream->backend, bytes,
      flat ? bench->flat.data : bench->noise.data, size);
  return bytes;
}

void
verify_prepare (Bench *bench, GPtrArray *rows)
{
  Inputs inputs = { download_input (bench, rows, FALSE),
    download_input (bench, rows, TRUE) };
  GThreadPool *pool = g_thread_pool_new (prepare_row, &inputs,
      MIN (g_get_num_processors (), MAX_THREADS), TRUE, NULL);

  for (guint i = 0; i < rows->len; i++)
    g_thread_pool_push (pool, rows->pdata[i], NULL);
  g_thread_pool_free (pool, FALSE, TRUE);
  g_free (inputs.noise);
  g_free (inputs.flat);
}

gboolean
verify_row (Bench *bench, const Row *row)
{
  const Workload *workload = row->workload;
  gsize size = output_size (workload);

  if (size > 0)
    bench_clear (bench, bench->output.data, POISON, size);

  guint64 checksum = run_once (workload, &bench->stream->backend,
      bench_input (bench, workload)->data, bench->output.data);
  return checksum + bench_checksum (bench, bench->output.data, size) ==
      row->checksum;
}
