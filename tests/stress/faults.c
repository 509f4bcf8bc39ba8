/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests make each call of the driver fail in turn, and make the GPU run
 * out of memory. */
#include "kernels/cuda/driver.h"
#include "tests/stress/spy.h"
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"

/* These regular expressions select driver functions. The base class makes all
 * other calls in the same way for every element and route. */
#define ALL_CALLS "."
#define CALLS_OF_OPERATIONS "Func|Launch|Alloc|Memcpy|Memset|EventQuery"
#define CALLS_OF_ROUTES "Launch|Memcpy|EventRecord|WaitEvent"

typedef struct {
  Chain *chain;
  Clip *clip;
  SourceKind source;
  int n_frames;
  const char *functions; /* Functions that match this are made to fail. */
} Scenario;

typedef struct {
  const Scenario *scenario;
  int function, occurrence;
} Fault;

static Trial *
new_trial (const Scenario *scenario)
{
  return trial_new (
      scenario->chain, (TrialSetup){ .source = scenario->source });
}

/* Makes the plugin free all it has. */
static void
tear_down (Trial *trial)
{
  trial_free (trial);
  gpu_renew ();
}

static gboolean
has_leaked (const SpyBooks *now, const SpyBooks *level)
{
  return now->objects != level->objects ||
      now->pushed_contexts != level->pushed_contexts;
}

/* After an error, cudasrc sends EOS from a thread of GStreamer's, which may
 * still hold the CUDA context for a moment. */
static SpyBooks
wait_for_books (const SpyBooks *level)
{
  gint64 deadline = g_get_monotonic_time () + 2 * G_TIME_SPAN_SECOND;
  SpyBooks now = spy_read ();

  while (has_leaked (&now, level) && g_get_monotonic_time () < deadline) {
    g_usleep (G_TIME_SPAN_MILLISECOND);
    now = spy_read ();
  }
  return now;
}

static gboolean
was_reached (Fault fault)
{
  return spy_calls_since_armed (fault.function) >= fault.occurrence;
}

/* Returns what is wrong with how a stopped trial took a failure, or NULL. */
static char *
check_one_error (const Trial *trial, const char *call, const char *cause)
{
  if (trial->wrong)
    return g_strdup_printf ("passed on as good: %s", trial->wrong);
  if (trial->errors->len == 0)
    return g_strdup_printf ("no error, and %u frames came", trial->received);

  const char *text = trial->errors->pdata[0];
  if (trial->errors->len > 1)
    return g_strdup_printf ("%u errors:\n  %s\n  %s", trial->errors->len, text,
        (const char *) trial->errors->pdata[1]);
  if (!strstr (text, call) || !strstr (text, cause))
    return g_strdup_printf ("the error lacks the call or the cause: %s", text);
  return NULL;
}

/* Returns whether the call was reached, which may depend on threads. */
static gboolean
inject (Fault fault)
{
  const Scenario *scenario = fault.scenario;
  const char *call = spy_function_name (fault.function);
  SpyBooks before = spy_read ();
  Trial *trial = new_trial (scenario);
  g_autofree char *wrong = NULL;

  spy_arm (fault.function, fault.occurrence);
  trial_start (trial);
  trial_play (trial, scenario->clip, scenario->n_frames);
  trial_end (trial);
  gboolean while_streaming = was_reached (fault);
  trial_stop (trial);

  /* After EOS, all calls are clean-up, and need not be reported. */
  if (spy_function_is_optional (fault.function) ||
      (!while_streaming && trial->errors->len == 0))
    wrong = trial_verdict (trial);
  else
    wrong = check_one_error (trial, call, SPY_CAUSE);
  if (wrong)
    trial_fail (trial, "call %d of %s: %s", fault.occurrence, call, wrong);

  if (was_reached (fault) && !trial_run (trial, scenario->clip, 2))
    stress_fail ("call %d of %s spoils the next start", fault.occurrence, call);

  tear_down (trial);
  SpyBooks after = wait_for_books (&before);
  gboolean reached = was_reached (fault);
  spy_disarm ();

  if (has_leaked (&after, &before)) {
    stress_fail ("call %d of %s leaks %d objects and %d pushed contexts",
        fault.occurrence, call, (int) (after.objects - before.objects),
        (int) (after.pushed_contexts - before.pushed_contexts));
  }
  return reached;
}

/* The list starts with the first call of each function and the first launch of
 * each scenario, @n_first in all. The others are in random order, so that a run
 * that is cut short still covers all phases. */
static GArray *
list_faults (const Scenario *scenarios, int n_scenarios, guint *n_first)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (stress.seed);
  GArray *faults = g_array_new (FALSE, FALSE, sizeof (Fault));
  guint64 listed = 0; /* Each function has one bit. */

  for (const Scenario *scenario = scenarios; scenario < scenarios + n_scenarios;
       scenario++) {
    Trial *trial = new_trial (scenario);

    /* This run counts the calls. While cuEventQuery is armed, no count depends
     * on the GPU's speed. */
    spy_arm (spy_find_function ("cuEventQuery"), 0);
    trial_run (trial, scenario->clip, scenario->n_frames);
    tear_down (trial);
    listed &= ~(1ULL << spy_find_function ("cuLaunchKernelEx"));

    for (int function = 0; spy_function_name (function); function++) {
      if (!g_regex_match_simple (
              scenario->functions, spy_function_name (function), 0, 0))
        continue;
      for (Fault fault = { scenario, function, 1 }; was_reached (fault);
           fault.occurrence++) {
        guint place = listed >> function & 1
            ? (guint) g_rand_int_range (random, *n_first, faults->len + 1)
            : (*n_first)++;

        g_array_insert_val (faults, place, fault);
        listed |= 1ULL << function;
      }
    }
    spy_disarm ();
  }
  return faults;
}

/* This frees the chains and clips of @scenarios. */
static void
inject_all (const Scenario *scenarios, int n_scenarios)
{
  guint n_first = 0, injected = 0;
  g_autoptr (GArray) faults = list_faults (scenarios, n_scenarios, &n_first);

  for (guint i = 0; i < MIN (faults->len, (guint) stress_count (G_MAXINT)) &&
       (i < n_first || !stress_out_of_time ());
       i++) {
    Fault fault = g_array_index (faults, Fault, i);

    g_debug (
        "call %d of %s", fault.occurrence, spy_function_name (fault.function));
    injected += inject (fault);
  }
  g_print ("%u faults injected, of %u calls\n", injected, faults->len);
  if (injected == 0)
    stress_fail ("no fault was injected");

  for (int i = 0; i < n_scenarios; i++) {
    clip_free (scenarios[i].clip);
    chain_free (scenarios[i].chain);
  }
}

/* Takes @chain. */
static Scenario
small_scenario (
    Chain *chain, GstVideoFormat format, SourceKind source, int n_frames)
{
  return (Scenario){ chain, clip_new_sized (chain, format, 96, 64), source,
    n_frames, ALL_CALLS };
}

TEST (test_faults_own_pool)
{
  Scenario scenario = small_scenario (
      chain_new (stress.seed, "cudaminmax ! cudarescale ! queue ! cudabox"),
      FORMAT (RGBA), SOURCE_OFFERED_POOL, 3);

  inject_all (&scenario, 1);
}

TEST (test_faults_foreign_memory)
{
  Scenario scenario = small_scenario (
      chain_new (stress.seed, "cudaminmax overlay=false ! tee ! cudasobel"),
      FORMAT (I420), SOURCE_FOREIGN_POOL, 12);

  inject_all (&scenario, 1);
}

TEST (test_faults_cuda_memory)
{
  Chain *chain =
      chain_new (stress.seed, "cudaminmax overlay=false ! cudabox ! cudasobel");

  chain->stages[0].cuda_memory = chain->stages[2].cuda_memory = TRUE;

  Scenario scenario =
      small_scenario (chain, FORMAT (NV12), SOURCE_CUDA_MEMORY, 3);
  inject_all (&scenario, 1);
}

TEST (test_faults_scopes)
{
  Scenario scenario = small_scenario (
      chain_new_plain ("cudaminmax scopes=parade histogram-bins=8 ! "
                       "cudaoverlay zebra=200"),
      FORMAT (P010_10LE), SOURCE_OFFERED_POOL, 1);

  inject_all (&scenario, 1);
}

/* cudasrc's converter fails, or a filter after it. */
TEST (test_faults_source)
{
  Scenario scenario =
      small_scenario (chain_new_plain (CUDASRC ("rotate-90") " ! cudagray"),
          FORMAT (NV12), SOURCE_FOREIGN_POOL, 2);

  inject_all (&scenario, 1);
}

/* The second frame is the first that has a history. */
TEST (test_faults_elements)
{
  Scenario scenarios[N_SUBJECTS];

  for (int i = 0; i < N_SUBJECTS; i++) {
    scenarios[i] = small_scenario (chain_new_of_one (stress.seed, i),
        FORMAT (NV12), SOURCE_OFFERED_POOL, 2);
    scenarios[i].functions = CALLS_OF_OPERATIONS;
  }
  inject_all (scenarios, N_SUBJECTS);
}

static Scenario
large_scenario (SourceKind source, int n_frames)
{
  Chain *chain = chain_new_plain ("cudagray");

  chain->stages[0].format = FORMAT (RGBA64_LE);
  return (Scenario){ chain,
    clip_new_sized (chain, FORMAT (RGBA64_LE), 4096, 62), source, n_frames,
    CALLS_OF_ROUTES };
}

/* The routes are through pinned memory, in bands, and staged by several
 * threads. In the last scenario, cudasobel gets a head start. */
TEST (test_faults_routes)
{
  Scenario scenarios[] = {
    small_scenario (chain_new_plain ("cudarescale gain=2"), FORMAT (NV12),
        SOURCE_OFFERED_POOL, 3),
    large_scenario (SOURCE_OFFERED_POOL, 2),
    large_scenario (SOURCE_FRESH_MEMORY, 1),
    small_scenario (chain_new_plain ("cudaminmax ! cudasobel"), FORMAT (GRAY8),
        SOURCE_OFFERED_POOL, 3),
  };

  inject_all (scenarios, G_N_ELEMENTS (scenarios));
}

/* Allocates all the memory that is left. */
static GArray *
fill_gpu (void)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (CUdeviceptr));
  CUdeviceptr block;

  gpu_enter ();
  for (gsize size = (gsize) 1 << 30; size >= 256; size /= 2) {
    while (cf_driver.cuMemAlloc (&block, size) == CUDA_SUCCESS)
      g_array_append_val (blocks, block);
  }
  gpu_leave ();
  return blocks;
}

/* Without @first, the GPU is full from the start. With it, the GPU is full at
 * the change to @large. */
static void
run_on_full_gpu (Trial *trial, const Clip *first, const Clip *large)
{
  g_autoptr (GArray) blocks = first ? NULL : fill_gpu ();

  trial_start (trial);
  if (first) {
    trial_play (trial, first, CLIP_FRAMES);
    blocks = fill_gpu ();
  }
  trial_play (trial, large, CLIP_FRAMES);
  trial_end (trial);
  trial_stop (trial);

  gpu_enter ();
  for (guint i = 0; i < blocks->len; i++)
    cf_driver_free (CF_MEMORY_DEVICE, g_array_index (blocks, gpointer, i));
  gpu_leave ();

  g_autofree char *wrong =
      check_one_error (trial, " failed", "CUDA_ERROR_OUT_OF_MEMORY");
  if (wrong)
    trial_fail (trial, "on a full GPU: %s", wrong);
  else
    g_print ("%s\n", (const char *) trial->errors->pdata[0]);
  trial_run (trial, large, CLIP_FRAMES);
}

TEST (test_full_gpu)
{
  g_autoptr (Chain) chain = chain_new_of_all (stress.seed, "");
  g_autoptr (Clip) small = clip_new_sized (chain, FORMAT (RGBA), 64, 48);
  /* These need more than the few blocks of 2 MiB that the small ones free. */
  g_autoptr (Clip) large =
      clip_new_sized (chain, FORMAT (GRAY16_LE), 1600, 900);
  Trial *trial = trial_new (chain, (TrialSetup){ 0 });

  run_on_full_gpu (trial, NULL, large);
  run_on_full_gpu (trial, small, large);
  tear_down (trial);
  if (spy_read ().objects != 0)
    stress_fail ("%d objects are leaked", (int) spy_read ().objects);
}

/* This happens with a build for another GPU architecture. */
TEST (test_unloadable_kernels)
{
  g_autoptr (Rig) rig = rig_prepare ("cudabox", NULL);

  g_unsetenv ("GST_CUDAFILTERS_BACKEND");
  spy_arm (spy_find_function ("cuModuleLoadData"), 1);
  fail_unless (rig_start (rig));
  spy_disarm ();

  inbox_take_one (
      rig->inbox, GST_MESSAGE_WARNING, "CPU: the kernels do not load");
  assert_equals_string (enum_property (rig->first, "active-backend"), "cpu");
}
