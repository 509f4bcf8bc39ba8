/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs one stress test on one back end. The plugin is linked in, so that tests
 * can watch its calls of the driver and make them fail. */
#include "tests/stress/feed.h"
#include "tests/stress/spy.h"
#include "tests/stress/stress.h"
#include "tests/support/runner.h"

#include <stdlib.h>
#include <unistd.h>

GST_PLUGIN_STATIC_DECLARE (cudafilters);

StressOptions stress = { .seed = 1 };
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

gboolean
stress_out_of_time (void)
{
  return stress.seconds > 0 &&
      g_get_monotonic_time () - start_time >
      stress.seconds * G_TIME_SPAN_SECOND;
}

int
stress_count (int usual)
{
  return stress.count > 0 ? stress.count : usual;
}

void
stress_try_seeds (int usual, gboolean (*try_seed) (guint32 seed))
{
  int done = 0, accepted = 0;

  for (; done < stress_count (usual) && !stress_out_of_time (); done++)
    accepted += try_seed (stress.seed + done);
  g_print ("%d cases from seed %d, %d accepted\n", done, stress.seed, accepted);
}

void
stress_judge_file (
    guint32 seed, const char *path, const GError *error, const char *wrong)
{
  if (error &&
      !(strstr (error->message, path) &&
          g_utf8_validate (error->message, -1, NULL)))
    wrong = "the error is no text that names the file";
  if (wrong)
    stress_fail ("seed %u: %s", seed, wrong);
}

static void
set_up (void)
{
  /* --count can make a test as long as one likes. */
  alarm (0);
  start_time = g_get_monotonic_time ();
  GST_PLUGIN_STATIC_REGISTER (cudafilters);
  feed_register ();
  /* Without idle threads, the number of threads does not depend on earlier
   * work. */
  g_thread_pool_set_max_unused_threads (0);
#ifdef HAVE_CUDA
  if (check_on_cuda ()) {
    gpu_renew ();
    spy_install ();
  }
#endif
}

SUITE_HOOK (add_fixture)
{
  tcase_add_checked_fixture (tests, set_up, NULL);
}

int
main (int argc, char **argv)
{
  const GOptionEntry entries[] = {
    { "seed", 0, 0, G_OPTION_ARG_INT, &stress.seed, "The first seed", "N" },
    { "count", 0, 0, G_OPTION_ARG_INT, &stress.count,
        "How many cases, rounds or frames", "N" },
    { "seconds", 0, 0, G_OPTION_ARG_INT, &stress.seconds,
        "Cut faults, random chains, fuzzing and the soak short", "N" },
    { "alone", 0, 0, G_OPTION_ARG_NONE, &stress.alone,
        "Nothing else uses the GPU, so check its free memory too" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) parser = g_option_context_new ("cpu|cuda TEST");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (parser, entries, NULL);
  g_option_context_parse (parser, &argc, &argv, &error);
  exit_on_error (error);

  /* A scan in this process would load the plugin a second time. */
  g_autofree char *registry =
      g_strconcat (g_getenv ("GST_REGISTRY"), ".stress", NULL);
  g_unsetenv ("GST_PLUGIN_PATH");
  if (registry)
    g_setenv ("GST_REGISTRY", registry, TRUE);

  g_autofree char *name = g_strconcat ("test_", argc == 3 ? argv[2] : "", NULL);
  g_setenv ("GST_CHECKS", g_strdelimit (name, "-", '_'), TRUE);
  int status = check_main (argc, argv);
  if (!start_time)
    g_printerr ("Name a test of `meson test --list --suite stress`\n");
  return start_time && !failures ? status : EXIT_FAILURE;
}
