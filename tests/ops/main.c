/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs operations on seeded random cases against the reference, by every path
 * that suits a case. With --backend=cuda, both back ends run, and must also
 * agree byte for byte. */
#include "kernels/core/operation.h"
#include "tests/ops/choices.h"

#include <stdlib.h>

#define MAX_FAILURES_SHOWN 10

/* With fewer cases, a path may be left out by chance. */
#define CASES_FOR_ALL_PATHS 1000

typedef struct {
  const CfOperation *operation;
  void (*check) (Case *test);
} Subject;

#define DECLARE_OPERATION(name) extern const CfOperation cf_##name##_operation;
CF_FOR_EACH_OPERATION (DECLARE_OPERATION)

#define SUBJECT(name) { &cf_##name##_operation, check_##name },
static const Subject subjects[] = { CF_FOR_EACH_OPERATION (SUBJECT) };

static char *backend, *only;
static int seed = 1, first_case, n_cases = 1000;
static gboolean verbose;

static const GOptionEntry options[] = {
  { "backend", 'b', 0, G_OPTION_ARG_STRING, &backend,
      "cpu (the default) or cuda", "NAME" },
  { "operation", 'o', 0, G_OPTION_ARG_STRING, &only,
      "Only this operation, such as box", "NAME" },
  { "seed", 's', 0, G_OPTION_ARG_INT, &seed, "Chooses the cases (1)", "N" },
  { "first", 'f', 0, G_OPTION_ARG_INT, &first_case,
      "The number of the first case (0)", "N" },
  { "cases", 'n', 0, G_OPTION_ARG_INT, &n_cases,
      "Cases for each operation (1000)", "N" },
  { "verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose,
      "Number each case before it runs, to find one that crashes", NULL },
  { NULL },
};

static int
count_paths_left_out (
    const Subject *subject, CfBackend **backends, GHashTable *paths_run)
{
  int count = 0;

  for (; *backends; backends++) {
    const CfPath *paths = cf_backend_get_task (*backends, subject->operation)
                              ->implementation->paths;

    for (int i = 0; i < CF_MAX_PATHS && paths[i].name; i++) {
      if (!g_hash_table_contains (paths_run, &paths[i])) {
        g_print ("FAILED: no case took the %s path on %s\n", paths[i].name,
            backend_name (*backends));
        count++;
      }
    }
  }
  return count;
}

/* Shows one failure for each format, as the next likely has the same cause. */
static gboolean
run_cases (const Subject *subject, CfBackend **backends)
{
  const char *name = subject->operation->name;
  g_autoptr (GHashTable) shown = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) paths_run = g_hash_table_new (NULL, NULL);
  int failures = 0;

  for (int number = first_case; number < first_case + n_cases; number++) {
    g_autoptr (GRand) random = g_rand_new_with_seed_array (
        (guint32[]){ seed, number, g_str_hash (name) }, 3);
    g_autoptr (GString) story = g_string_new (NULL);
    Case test = { random, backends, story, .paths_run = paths_run };

    if (verbose)
      g_print ("%s case %d\n", name, number);
    subject->check (&test);
    case_free_all ();
    if (!test.failure)
      continue;

    failures++;
    if (g_hash_table_size (shown) < MAX_FAILURES_SHOWN &&
        g_hash_table_add (shown, GINT_TO_POINTER (test.format)))
      g_print ("FAILED %s\n%s  rerun with -b %s -o %s -s %d -f %d -n 1\n",
          test.failure, story->str, backend, name, seed, number);
    g_free (test.failure);
  }

  g_print (
      "%s on %s: %d of %d cases failed\n", name, backend, failures, n_cases);
  if (n_cases >= CASES_FOR_ALL_PATHS)
    failures += count_paths_left_out (subject, backends, paths_run);
  return failures == 0;
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  int run = 0, passed = 0;

  g_option_context_add_main_entries (context, options, NULL);
  g_option_context_parse (context, &argc, &argv, &error);
  exit_on_error (error);
  gst_init (NULL, NULL);
  if (!backend)
    backend = g_strdup ("cpu");

  /* The back ends keep their tasks through all cases, as they do through all
   * frames of an element. */
  CfBackend *backends[] = { backend_open ("cpu"),
    g_str_equal (backend, "cpu") ? NULL : backend_open (backend), NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (subjects); i++) {
    if (!only || g_str_equal (only, subjects[i].operation->name)) {
      run++;
      passed += run_cases (&subjects[i], backends);
    }
  }
  if (run == 0)
    g_printerr ("There is no operation named %s\n", only);

  for (CfBackend **each = backends; *each; each++)
    backend_close (*each);
  return run > 0 && passed == run ? EXIT_SUCCESS : EXIT_FAILURE;
}
