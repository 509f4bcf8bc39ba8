/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each call of the driver fails in turn, and the card runs out of memory. */
#include "kernels/cuda/driver.h"
#include "tests/stress/spy.h"
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"

typedef struct {
  const Chain *chain;
  const Clip *clip;
  SourceKind source;
  int n_frames;
} Scenario;

typedef struct {
  int function, occurrence;
} Fault;

static Trial *
new_trial (const Scenario *scenario)
{
  return trial_new (
      scenario->chain, (TrialSetup){ .source = scenario->source });
}

/* Makes the plugin free all it has. Returns the armed function's calls. */
static int
tear_down (Trial *trial)
{
  trial_free (trial);
  card_renew ();

  int calls = spy_calls_since_armed ();
  spy_disarm ();
  return calls;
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
inject (const Scenario *scenario, Fault fault)
{
  const char *call = spy_function_name (fault.function);
  SpyBooks before = spy_read ();
  Trial *trial = new_trial (scenario);
  g_autofree char *wrong = NULL;

  spy_arm (fault.function, fault.occurrence);
  trial_start (trial);
  trial_play (trial, scenario->clip, scenario->n_frames);
  trial_end (trial);
  gboolean while_streaming = spy_calls_since_armed () >= fault.occurrence;
  trial_stop (trial);

  /* After EOS, all calls are clean-up, and need not be reported. */
  if (spy_function_is_optional (fault.function) ||
      (!while_streaming && trial->errors->len == 0))
    wrong = trial_verdict (trial);
  else
    wrong = check_one_error (trial, call, SPY_CAUSE);
  if (wrong)
    stress_fail ("call %d of %s: %s", fault.occurrence, call, wrong);

  if (spy_calls_since_armed () >= fault.occurrence &&
      !trial_run (trial, scenario->clip, 2))
    stress_fail ("call %d of %s spoils the next start", fault.occurrence, call);

  gboolean reached = tear_down (trial) >= fault.occurrence;
  SpyBooks after = spy_read ();
  if (after.objects != before.objects ||
      after.pushed_contexts != before.pushed_contexts) {
    stress_fail ("call %d of %s leaks %d objects and %d pushed contexts",
        fault.occurrence, call, (int) (after.objects - before.objects),
        (int) (after.pushed_contexts - before.pushed_contexts));
  }
  return reached;
}

static int
count_calls (const Scenario *scenario, int function)
{
  Trial *trial = new_trial (scenario);

  spy_arm (function, 0);
  trial_run (trial, scenario->clip, scenario->n_frames);
  return tear_down (trial);
}

/* The first call of each function, then the others in random order, so that a
 * run that is cut short still covers all functions and all phases. */
static GArray *
list_faults (const Scenario *scenario)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (stress.seed);
  GArray *faults = g_array_new (FALSE, FALSE, sizeof (Fault));
  g_autoptr (GString) unused = g_string_new (NULL);
  guint n_first = 0;

  for (int function = 0; spy_function_name (function); function++) {
    int calls = count_calls (scenario, function);

    if (calls == 0)
      g_string_append_printf (unused, " %s", spy_function_name (function));
    for (Fault fault = { function, 1 }; fault.occurrence <= calls;
         fault.occurrence++) {
      guint place = fault.occurrence == 1
          ? n_first++
          : (guint) g_rand_int_range (random, n_first, faults->len + 1);

      g_array_insert_val (faults, place, fault);
    }
  }
  g_print ("Never called here:%s\n", unused->str);
  return faults;
}

static void
inject_on_clip (
    const Chain *chain, const Clip *clip, SourceKind source, int frames)
{
  const Scenario scenario = { chain, clip, source, frames };
  g_autoptr (GArray) faults = list_faults (&scenario);
  guint most = stress_count (G_MAXINT), injected = 0;

  for (guint i = 0; i < MIN (faults->len, most); i++) {
    Fault fault = g_array_index (faults, Fault, i);

    if (fault.occurrence > 1 && stress_out_of_time ())
      break;
    g_debug (
        "call %d of %s", fault.occurrence, spy_function_name (fault.function));
    injected += inject (&scenario, fault);
  }
  g_print ("%u faults injected, of %u calls\n", injected, faults->len);
  if (injected == 0)
    stress_fail ("no fault was injected");
}

/* Takes @chain. */
static void
inject_all (Chain *chain, GstVideoFormat format, SourceKind source, int frames)
{
  g_autoptr (Clip) clip = clip_new_sized (chain, format, 96, 64);

  inject_on_clip (chain, clip, source, frames);
  chain_free (chain);
}

TEST (test_faults_own_pool)
{
  inject_all (
      chain_new_of_all (stress.seed, "cudaminmax ! cudarescale ! queue ! ", ""),
      FORMAT (RGBA), SOURCE_OFFERED_POOL, 3);
}

TEST (test_faults_foreign_memory)
{
  inject_all (
      chain_new (stress.seed, "cudaminmax overlay=false ! tee ! cudasobel"),
      FORMAT (I420), SOURCE_FOREIGN_POOL, 12);
}

TEST (test_faults_cuda_memory)
{
  Chain *chain =
      chain_new (stress.seed, "cudaminmax overlay=false ! cudabox ! cudasobel");

  chain->stages[0].cuda_memory = chain->stages[2].cuda_memory = TRUE;
  inject_all (chain, FORMAT (NV12), SOURCE_CUDA_MEMORY, 3);
}

/* In pinned memory, in bands, and staged by several threads. */
TEST (test_faults_routes)
{
  g_autoptr (Chain) chain = chain_new_plain ("cudabox radius=1");
  g_autoptr (Clip) large = clip_new_sized (chain, FORMAT (RGBA), 4096, 126);

  inject_all (chain_new_plain ("cudarescale gain=2"), FORMAT (NV12),
      SOURCE_OFFERED_POOL, 3);
  inject_on_clip (chain, large, SOURCE_OFFERED_POOL, 2);
  inject_on_clip (chain, large, SOURCE_FRESH_MEMORY, 1);
}

/* Allocates all the memory that is left. */
static GArray *
fill_card (void)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (CUdeviceptr));
  CUdeviceptr block;

  card_enter ();
  for (gsize size = (gsize) 1 << 30; size >= 256; size /= 2) {
    while (cf_driver.cuMemAlloc (&block, size) == CUDA_SUCCESS)
      g_array_append_val (blocks, block);
  }
  card_leave ();
  return blocks;
}

/* The card is full from the start, or from a change to larger frames. */
static void
run_on_full_card (Trial *trial, const Clip *first, const Clip *large)
{
  g_autoptr (GArray) blocks = first ? NULL : fill_card ();

  trial_start (trial);
  if (first) {
    trial_play (trial, first, CLIP_FRAMES);
    blocks = fill_card ();
  }
  trial_play (trial, large, CLIP_FRAMES);
  trial_end (trial);
  trial_stop (trial);

  card_enter ();
  for (guint i = 0; i < blocks->len; i++)
    cf_driver_free (CF_MEMORY_DEVICE, g_array_index (blocks, gpointer, i));
  card_leave ();

  g_autofree char *wrong =
      check_one_error (trial, " failed", "CUDA_ERROR_OUT_OF_MEMORY");
  if (wrong)
    trial_fail (trial, "on a full card: %s", wrong);
  else
    g_print ("%s\n", (const char *) trial->errors->pdata[0]);
  trial_run (trial, large, CLIP_FRAMES);
}

TEST (test_full_card)
{
  g_autoptr (Chain) chain = chain_new_of_all (stress.seed, "", "");
  g_autoptr (Clip) small = clip_new_sized (chain, FORMAT (RGBA), 64, 48);
  /* These need more than the few blocks of 2 MiB that the small ones free. */
  g_autoptr (Clip) large =
      clip_new_sized (chain, FORMAT (GRAY16_LE), 1600, 900);
  Trial *trial = trial_new (chain, (TrialSetup){ 0 });

  run_on_full_card (trial, NULL, large);
  run_on_full_card (trial, small, large);
  tear_down (trial);
  if (spy_read ().objects != 0)
    stress_fail ("%d objects are leaked", (int) spy_read ().objects);
}

/* As with a build for another card. */
TEST (test_unloadable_kernels)
{
  g_autoptr (Rig) rig = rig_prepare ("cudabox", NULL);
  int function = 0;

  while (!g_str_equal (spy_function_name (function), "cuModuleLoadData"))
    function++;
  g_unsetenv ("GST_CUDAFILTERS_BACKEND");
  spy_arm (function, 1);
  fail_unless (rig_start (rig));
  spy_disarm ();

  inbox_take_one (
      rig->inbox, GST_MESSAGE_WARNING, "CPU: the kernels do not load");
  assert_equals_string (enum_property (rig->first, "active-backend"), "cpu");
}
