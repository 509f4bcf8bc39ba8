/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times one job behind cudasrc, and prints the result as JSON. */
#include "benchmarks/pipelines/race.h"
#include "tests/support/gpu.h"

int
main (int argc, char **argv)
{
  Race race = { CAMERA_CUDASRC, .streams = 1 };
  double seconds = 5, rate = 0;
  const GOptionEntry entries[] = {
    { "seconds", 0, 0, G_OPTION_ARG_DOUBLE, &seconds, "Time to measure" },
    { "cameras", 0, 0, G_OPTION_ARG_INT, &race.streams, "Copies of the job" },
    { "rate", 0, 0, G_OPTION_ARG_DOUBLE, &rate,
        "Frames per second at which to play a file" },
    { "shown", 0, 0, G_OPTION_ARG_NONE, &race.is_shown,
        "Read each frame on the host" },
    { NULL },
  };
  g_autoptr (GOptionContext) options =
      g_option_context_new ("LOCATION FILTERS");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (options, entries, NULL);
  g_option_context_add_group (options, gst_init_get_option_group ());
  g_option_context_parse (options, &argc, &argv, &error);
  exit_on_error (error);
  if (argc != 3 || race.streams < 1) {
    g_printerr ("It takes a location and filters; see --help\n");
    return EXIT_FAILURE;
  }

  race.location = argv[1];
  race.filters = argv[2];
  race.period = rate > 0 ? GST_SECOND / rate : 0;
  gpu_open ();
  g_setenv ("GST_CUDAFILTERS_BACKEND", "cuda", TRUE);

  RaceResult result = race_run (&race, seconds);
  g_print ("{\"rate\": %.2f, \"median\": %.0f, \"p99\": %.0f, \"most\": %.0f, "
           "\"late\": %d, \"cores\": %.5f, \"own_cores\": %.5f, "
           "\"gpu_bytes\": %.0f}\n",
      result.frames_per_second, result.latency, result.latency_99,
      result.latency_max, result.n_late, result.cores, result.own_cores,
      result.gpu_bytes);
  gpu_close ();
  return EXIT_SUCCESS;
}
