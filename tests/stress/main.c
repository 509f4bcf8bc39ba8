/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs one stress test on one back end. The plugin is linked in, so that tests
 * can watch its calls of the driver and make them fail. */
#include "tests/stress/spy.h"
#include "tests/stress/stress.h"
#include "tests/support/runner.h"

#include <stdlib.h>
#include <unistd.h>

GST_PLUGIN_STATIC_DECLARE (cudafilters);

typedef struct {
  const char *name;
  void (*run) (void);
  int default_count;
} Test;

static const Test tests[] = {
  { "caps-changes", stress_caps_changes, 5 },
  { "gain-map-fuzz", stress_gain_map_fuzz, 20000 },
  { "hostile-gain-maps", stress_hostile_gain_maps },
  { "huge-frame", stress_huge_frame },
  { "oversized-caps", stress_oversized_caps },
  { "random-chains", stress_random_chains, 150 },
  { "soak", stress_soak, 10000 },
  { "steady-state", stress_steady_state, 60 },
#ifdef HAVE_CUDA
  { "branches", stress_branches, 40 },
  { "unloadable-kernels", stress_unloadable_kernels },
  { "busy-card", stress_busy_card },
  { "faults-cuda-memory", stress_faults_cuda_memory },
  { "faults-foreign-memory", stress_faults_foreign_memory },
  { "faults-own-pool", stress_faults_own_pool },
  { "full-card", stress_full_card },
#endif
};

StressOptions stress = { .seed = 1 };
static const Test *chosen;
static gint64 start_time;
static gint failures;

void
stress_fail (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_printerr ("FAILED: %s\n", text);
  g_atomic_int_inc (&failures);
}

static double
elapsed_seconds (void)
{
  return (double) (g_get_monotonic_time () - start_time) / G_USEC_PER_SEC;
}

gboolean
stress_out_of_time (void)
{
  return stress.seconds > 0 && elapsed_seconds () > stress.seconds;
}

/* Returns NULL after printing the usage. */
static const Test *
parse_arguments (int argc, char **argv)
{
  const GOptionEntry entries[] = {
    { "seed", 0, 0, G_OPTION_ARG_INT, &stress.seed, "The first seed", "N" },
    { "count", 0, 0, G_OPTION_ARG_INT, &stress.count,
        "How many cases, rounds or frames", "N" },
    { "seconds", 0, 0, G_OPTION_ARG_INT, &stress.seconds,
        "Cut faults, random chains, fuzzing and the soak short", "N" },
    { "alone", 0, 0, G_OPTION_ARG_NONE, &stress.alone,
        "Nothing else uses the card, so check its free memory too" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) parser = g_option_context_new ("cpu|cuda TEST");
  g_autoptr (GString) names = g_string_new ("Tests:");

  g_option_context_add_main_entries (parser, entries, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_string_append_printf (names, "\n  %s", tests[i].name);
  g_option_context_set_summary (parser, names->str);

  if (g_option_context_parse (parser, &argc, &argv, NULL) && argc == 3) {
    for (gsize i = 0; i < G_N_ELEMENTS (tests); i++) {
      if (g_str_equal (argv[2], tests[i].name))
        return &tests[i];
    }
  }

  g_autofree char *help = g_option_context_get_help (parser, TRUE, NULL);
  g_printerr ("%s", help);
  return NULL;
}

GST_START_TEST (test_chosen)
{
  /* --count can make a test as long as one likes. */
  alarm (0);
  start_time = g_get_monotonic_time ();
  chosen->run ();
  fail_if (failures, "%d failures", failures);
}
GST_END_TEST

static void
add_tests (TCase *tests)
{
  GST_PLUGIN_STATIC_REGISTER (cudafilters);
  /* So that the number of threads does not depend on the past. */
  g_thread_pool_set_max_unused_threads (0);
#ifdef HAVE_CUDA
  if (check_on_cuda ()) {
    card_renew ();
    spy_install ();
  }
#endif
  tcase_add_test (tests, test_chosen);
}

int
main (int argc, char **argv)
{
  chosen = parse_arguments (argc, argv);
  if (!chosen)
    return EXIT_FAILURE;
  if (stress.count <= 0)
    stress.count = chosen->default_count;
  return check_main (2, argv, add_tests);
}
