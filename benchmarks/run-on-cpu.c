/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs one named operation of the CPU back end on a frame from standard input,
 * in GStreamer's default layout. It writes the frame that results, or the
 * statistics as JSON; or, given a number of runs, their median microseconds.
 * It uses as many threads as an element would, unless it is given a count. */
#include "benchmarks/report.h"
#include "benchmarks/workload.h"
#include "gst/engine/gstcfformat.h"
#include "kernels/ops/blobs/blobs.h"
#include "tests/reference/stats.h"
#include "tests/support/gpu.h"

#include <stdio.h>
#include <stdlib.h>

static int
count_argument (const char *text)
{
  g_autoptr (GError) error = NULL;
  guint64 value = 0;

  g_ascii_string_to_unsigned (text, 10, 1, CF_MAX_SIDE, &value, &error);
  exit_on_error (error);
  return value;
}

/* Prints the count, and then each listed blob in the form of OpenCV's
 * statistics and centroids. */
static void
print_blobs (const CfBlobs *blobs)
{
  g_print ("[%u", blobs->count);
  for (guint i = 0; i < blobs->n_listed; i++) {
    const CfBlob *blob = &blobs->listed[i];

    g_print (", [%u, %u, %u, %u, %u, %.17g, %.17g]", blob->left, blob->top,
        blob->right - blob->left + 1, blob->bottom - blob->top + 1, blob->area,
        (double) blob->sum_x / blob->area, (double) blob->sum_y / blob->area);
  }
  g_print ("]\n");
}

int
main (int argc, char **argv)
{
  const GstVideoFormatInfo *format =
      argc >= 5 ? gst_cf_format_from_name (argv[2]) : NULL;
  g_autoptr (Workload) workload = !format
      ? NULL
      : workload_new (argv[1], format, count_argument (argv[3]),
            count_argument (argv[4]));

  if (!workload) {
    g_printerr (
        "Usage: run-on-cpu OPERATION FORMAT WIDTH HEIGHT [RUNS [THREADS]] "
        "< FRAME\n");
    return EXIT_FAILURE;
  }

  g_autofree guint8 *input = g_malloc (workload->in.size);
  if (fread (input, workload->in.size, 1, stdin) != 1) {
    g_printerr (
        "The input is shorter than a frame of %zu bytes\n", workload->in.size);
    return EXIT_FAILURE;
  }

  int runs = argc > 5 ? count_argument (argv[5]) : 1;
  double *times = g_new (double, runs);
  g_autofree guint8 *output = g_malloc0 (workload->out.size);
  CfBackend *cpu = cf_cpu_backend_new ();
  const CfStats *stats = NULL;

  if (argc > 6)
    cpu->n_threads = count_argument (argv[6]);
  for (int i = 0; i < runs; i++) {
    gint64 start = g_get_monotonic_time ();

    workload_run (workload, cpu, input, output);
    stats = workload_collect (workload, cpu);
    times[i] = g_get_monotonic_time () - start;
  }
  double median = report_percentile (times, runs, 0.5);
  gboolean written = TRUE;
  g_free (times);

  if (argc > 5)
    g_print ("%.0f\n", median);
  else if (workload->benchmark == &benchmark_blobs)
    print_blobs ((gconstpointer) stats);
  else if (stats)
    g_print ("[%d, %d, %d, %d, %d, %d, %.17g, %.17g]\n", stats->min, stats->max,
        stats->min_x, stats->min_y, stats->max_x, stats->max_y,
        ref_stats_mean (stats), ref_stats_stddev (stats));
  else
    written = fwrite (output, workload->out.size, 1, stdout) == 1;
  cf_cpu_backend_free (cpu);
  return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
