/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times the CUDA back end, and compares it with NPP and with a plain copy of as
 * many bytes, which is called the floor. A missed target is only reported, but
 * a wrong result fails the run. */
#include "benchmarks/peer-npp.h"
#include "benchmarks/report.h"
#include "benchmarks/verify.h"
#include "tests/support/gpu.h"

#include <math.h>
#include <stdlib.h>

static char *operations, *formats, *sizes, *json_path, *picture_path;
static gboolean with_npp = TRUE;

static const GOptionEntry options[] = {
  { "operations", 'o', 0, G_OPTION_ARG_STRING, &operations,
      "Only these, such as 'sobel|box-.*'", "REGEX" },
  { "formats", 'f', 0, G_OPTION_ARG_STRING, &formats,
      "Only these, such as 'GRAY8|RGBA'", "REGEX" },
  { "sizes", 's', 0, G_OPTION_ARG_STRING, &sizes,
      "Only these of 1080p, 4K, 8K, 29192x5140 (150 megapixels) and 3833x2161",
      "REGEX" },
  { "no-npp", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &with_npp,
      "Leave NPP out", NULL },
  { "picture", 'p', 0, G_OPTION_ARG_FILENAME, &picture_path,
      "Tile this for the rows that need a picture, not drawn shapes", "PGM" },
  { "json", 'j', 0, G_OPTION_ARG_FILENAME, &json_path,
      "Write the results here too", "FILE" },
  { NULL },
};

static const ReportColumn columns[] = {
  { "operation", -17 },
  { "format", -9 },
  { "size", -10 },
  { "us", 8, 1 },
  { "floor_us", 8, 1 },
  { "npp_us", 8, 1 },
  { "x_floor", 7, 2 },
  { "at_most", 7, 2 },
  { "npp_speedup", 11, 2 },
  { "at_least", 8, 1 },
  { "target", -6 },
};

static void
run_workload (Bench *bench, gconstpointer data)
{
  const Workload *workload = data;

  workload_run (workload, &bench->stream->backend,
      arena_next (bench_input (bench, workload), workload->in.size),
      arena_next (&bench->output, workload->out.size));
  if (workload->benchmark->ends_on_host)
    workload_collect (workload, &bench->stream->backend);
}

static double
time_npp (Bench *bench, const Workload *workload)
{
#ifdef HAVE_NPP
  if (with_npp)
    return npp_time (bench, workload);
#endif
  return NAN;
}

/* A comparison with NAN is false, so a target that was not measured does not
 * count as missed. */
static const char *
judge (double times_floor, double at_most, double speedup, double at_least)
{
  if (times_floor > at_most || speedup < at_least)
    return "MISSED";
  return times_floor <= at_most || speedup >= at_least ? "met" : "none";
}

static const char *
run_row (Bench *bench, const Row *row)
{
  const Workload *workload = row->workload;

  if (workload->draw)
    bench_draw_input (bench, workload);

  gboolean right = verify_row (bench, row);
  double ours = bench_time (bench, run_workload, workload);
  double copy =
      bench_time_copy (bench, workload->bytes_read + workload->bytes_written);
  double npp = time_npp (bench, workload);
  double limit = row->max_microseconds > 0 ? row->max_microseconds / copy
                                           : row->max_times_floor;
  double at_most = limit > 0 ? limit : NAN;
  double at_least =
      row->min_npp_speedup > 0 && !isnan (npp) ? row->min_npp_speedup : NAN;
  const char *verdict =
      right ? judge (ours / copy, at_most, npp / ours, at_least) : "WRONG";
  const ReportCell cells[G_N_ELEMENTS (columns)] = { { workload->name },
    { GST_VIDEO_INFO_NAME (&workload->in) }, { row->size }, { .number = ours },
    { .number = copy }, { .number = npp }, { .number = ours / copy },
    { .number = at_most }, { .number = npp / ours }, { .number = at_least },
    { verdict } };

  report_add_row (cells);
  return verdict;
}

static void
describe_machine (void)
{
  char name[256];
  int version = 0;

  GPU_CALL (cuDeviceGetName, name, sizeof name, 0);
  GPU_CALL (cuDriverGetVersion, &version);
  g_autofree char *driver =
      g_strdup_printf ("CUDA %d.%d", version / 1000, version % 1000 / 10);
  report_add_fact ("gpu", name);
  report_add_fact ("driver", driver);
#ifdef HAVE_NPP
  g_autofree char *npp = npp_version ();
  if (with_npp)
    report_add_fact ("npp", npp);
#endif
}

/* The GPU lowers its clock rates while it waits for the host. */
static void
warm_up (Bench *bench)
{
  gint64 end = g_get_monotonic_time () + 100 * G_TIME_SPAN_MILLISECOND;

  while (g_get_monotonic_time () < end)
    bench_time_copy (bench, bench->output.size);
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  int missed = 0, wrong = 0;

  g_option_context_add_main_entries (context, options, NULL);
  g_option_context_parse (context, &argc, &argv, &error);
  exit_on_error (error);
  if (picture_path)
    picture_load (picture_path);
  g_autoptr (GPtrArray) rows = rows_select (operations, formats, sizes);
  if (rows->len == 0) {
    g_printerr ("No row matches; a pattern must match a whole name\n");
    return EXIT_FAILURE;
  }

  Bench *bench = bench_open ();
  report_start (columns, G_N_ELEMENTS (columns));
  describe_machine ();
  verify_prepare (bench, rows);
  warm_up (bench);
  for (guint i = 0; i < rows->len; i++) {
    const char *verdict = run_row (bench, rows->pdata[i]);

    missed += g_str_equal (verdict, "MISSED");
    wrong += g_str_equal (verdict, "WRONG");
  }
  bench_close (bench);

  g_print (
      "%u rows: %d wrong, %d missed their target\n", rows->len, wrong, missed);
  report_finish (json_path);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
