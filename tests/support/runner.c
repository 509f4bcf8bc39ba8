/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/runner.h"

#include "tests/support/model.h"

#include <stdlib.h>
#include <unistd.h>

#define SECONDS_PER_TEST 120

static const char *backend;
static gboolean incomplete;
static GQueue hooks;

void
check_add_hook (void (*hook) (TCase *tests))
{
  g_queue_push_tail (&hooks, hook);
}

/* Check's own time limit needs a fork, which a CUDA context does not survive.
 * The log shows where a suite hung: after the last test in it. */
static void
restart_alarm (void)
{
  alarm (SECONDS_PER_TEST);
}

int
check_main (int argc, char **argv)
{
  backend = argc > 1 ? argv[1] : "";
  if (!g_str_equal (backend, "cpu") && !check_on_cuda ()) {
    g_printerr ("Usage: %s cpu|cuda\n", argv[0]);
    return EXIT_FAILURE;
  }
  gst_check_init (NULL, NULL);
  if (check_on_cuda ())
    gpu_open ();
  g_setenv ("GST_CUDAFILTERS_BACKEND", backend, TRUE);
  for (int i = 0; i < N_FILTERS; i++)
    all_filters[i] = all_models[i]->busy;

  Suite *suite = suite_create (argv[0]);
  TCase *tests = tcase_create (backend);
  suite_add_tcase (suite, tests);
  tcase_add_checked_fixture (tests, restart_alarm, NULL);
  for (GList *hook = hooks.head; hook; hook = hook->next)
    ((void (*) (TCase *)) hook->data) (tests);

  SRunner *runner = srunner_create (suite);
  srunner_set_fork_status (runner, CK_NOFORK);
  srunner_set_log (runner, "-");
  srunner_run_all (runner, CK_NORMAL);

  int status = srunner_ntests_failed (runner) > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
  if (status == EXIT_SUCCESS &&
      (incomplete || srunner_ntests_run (runner) == 0))
    status = EXIT_SKIPPED;
  srunner_free (runner);
  gpu_close ();
  return status;
}

const char *
check_backend (void)
{
  return backend;
}

gboolean
check_on_cuda (void)
{
  return g_str_equal (backend, "cuda");
}

void
check_report_missing (const char *what)
{
  g_print ("Skipping the tests that need %s\n", what);
  incomplete = TRUE;
}

gboolean
check_have_elements (const char *names)
{
  g_auto (GStrv) list = g_strsplit (names, " ", -1);

  for (char **name = list; *name; name++) {
    g_autoptr (GstElementFactory) factory = gst_element_factory_find (*name);

    if (!factory) {
      check_report_missing (*name);
      return FALSE;
    }
  }
  return TRUE;
}

char *
check_media_path (const char *name)
{
  return g_build_filename (g_getenv ("GST_CUDAFILTERS_MEDIA"), name, NULL);
}

gboolean
check_have_media (const char *name)
{
  g_autofree char *path = check_media_path (name);
  g_autofree char *what = g_strconcat ("$GST_CUDAFILTERS_MEDIA/", name, NULL);
  gboolean found = g_file_test (path, G_FILE_TEST_IS_REGULAR);

  if (!found)
    check_report_missing (what);
  return found;
}
