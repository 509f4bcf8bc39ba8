/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/check/support/runner.h"

#include "config.h"

#include <stdlib.h>
#include <unistd.h>

#ifdef HAVE_CUDA
#include "kernels/cuda/driver.h"

#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>
#endif

#define BACKEND_VARIABLE "GST_CUDAFILTERS_BACKEND"
#define SECONDS_PER_TEST 60

static const char *backend;
static GstObject *cuda_context;
static GstContext *shared_context;

static gboolean
open_gpu (GError **error)
{
#ifdef HAVE_CUDA
  if (cf_driver_count_devices (error) == 0)
    return FALSE;
  if (gst_cuda_load_library ())
    cuda_context = (GstObject *) gst_cuda_context_new (0);
  if (!cuda_context)
    g_error ("There is a GPU, but GStreamer cannot make a context on it");

  gst_cuda_memory_init_once ();
  shared_context =
      gst_context_new_cuda_context (GST_CUDA_CONTEXT (cuda_context));
  return TRUE;
#else
  g_set_error_literal (error, GST_CORE_ERROR, GST_CORE_ERROR_DISABLED,
      "this build has no CUDA back end");
  return FALSE;
#endif
}

void
check_init (int *argc, char ***argv)
{
  gboolean gpu_required = !g_strcmp0 (g_getenv (BACKEND_VARIABLE), "cuda");
  GError *error = NULL;

  backend = *argc > 1 ? (*argv)[1] : "";
  if (!g_str_equal (backend, "cpu") && !check_on_cuda ()) {
    g_printerr ("Usage: %s cpu|cuda\n", (*argv)[0]);
    exit (EXIT_FAILURE);
  }
  g_setenv (BACKEND_VARIABLE, backend, TRUE);
  gst_check_init (argc, argv);

  if (check_on_cuda () && !open_gpu (&error)) {
    g_print ("No GPU: %s\n", error->message);
    g_error_free (error);
    exit (gpu_required ? EXIT_FAILURE : CHECK_EXIT_SKIP);
  }
}

void
check_deinit (void)
{
  g_clear_pointer (&shared_context, gst_context_unref);
  gst_clear_object (&cuda_context);
}

/* Check's own time limit needs a fork, which a CUDA context does not survive.
 * The log shows where a suite hung: after the last test in it. */
static void
restart_alarm (void)
{
  alarm (SECONDS_PER_TEST);
}

int
check_main (int argc, char **argv, void (*add_tests) (TCase *tests))
{
  check_init (&argc, &argv);

  Suite *suite = suite_create (argv[0]);
  TCase *tests = tcase_create (backend);
  suite_add_tcase (suite, tests);
  tcase_add_checked_fixture (tests, restart_alarm, NULL);
  add_tests (tests);

  SRunner *runner = srunner_create (suite);
  srunner_set_fork_status (runner, CK_NOFORK);
  srunner_set_log (runner, "-");
  srunner_run_all (runner, CK_NORMAL);

  int status = srunner_ntests_failed (runner) > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
  if (srunner_ntests_run (runner) == 0)
    status = CHECK_EXIT_SKIP;
  srunner_free (runner);
  check_deinit ();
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
check_share_context (GstElement *element)
{
  if (shared_context)
    gst_element_set_context (element, shared_context);
}

GstObject *
check_cuda_context (void)
{
  return cuda_context;
}

gboolean
check_have_elements (const char *names)
{
  g_auto (GStrv) list = g_strsplit (names, " ", -1);

  for (char **name = list; *name; name++) {
    g_autoptr (GstElementFactory) factory = gst_element_factory_find (*name);

    if (!factory) {
      g_print ("Skipping the tests that need %s\n", *name);
      return FALSE;
    }
  }
  return TRUE;
}

char *
check_media_path (const char *name)
{
  const char *folder = g_getenv ("GST_CUDAFILTERS_MEDIA");
  char *path = folder ? g_build_filename (folder, name, NULL) : NULL;

  if (path && g_file_test (path, G_FILE_TEST_EXISTS))
    return path;
  g_print ("Skipping the tests that need $GST_CUDAFILTERS_MEDIA/%s\n", name);
  g_free (path);
  return NULL;
}
