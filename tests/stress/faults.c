/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each call of the driver fails in turn, and the card runs out of memory. */
#include "card.h"
#include "gst/gstcfbackend.h"
#include "rig.h"
#include "spy.h"
#include "stress.h"

typedef struct {
  const Chain *chain;
  const Clip *clip;
  SourceKind source;
  int n_frames;
} Scenario;

typedef struct {
  int function, occurrence;
} Fault;

static Rig *
new_rig (const Scenario *scenario)
{
  return rig_new (scenario->chain,
      (RigSetup){ .source = scenario->source, .seed = stress.seed });
}

/* Makes the plugin free all it has. Returns the armed function's calls. */
static int
tear_down (Rig *rig)
{
  rig_free (rig);
  card_renew ();

  int calls = spy_calls_since_armed ();
  spy_disarm ();
  return calls;
}

/* Returns what is wrong with how a stopped rig took a failure, or NULL. */
static char *
check_one_error (const Rig *rig, const char *call, const char *cause)
{
  if (rig->wrong)
    return g_strdup_printf ("passed on as good: %s", rig->wrong);
  if (rig->errors->len == 0)
    return g_strdup_printf ("no error, and %u frames came", rig->received);

  const char *text = rig->errors->pdata[0];
  if (rig->errors->len > 1)
    return g_strdup_printf ("%u errors:\n  %s\n  %s", rig->errors->len, text,
        (const char *) rig->errors->pdata[1]);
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
  Rig *rig = new_rig (scenario);
  g_autofree char *wrong = NULL;

  spy_arm (fault.function, fault.occurrence);
  rig_start (rig);
  rig_play (rig, scenario->clip, scenario->n_frames);
  rig_end (rig);
  gboolean while_streaming = spy_calls_since_armed () >= fault.occurrence;
  rig_stop (rig);

  /* After EOS, all calls are clean-up, and need not be reported. */
  if (spy_function_is_optional (fault.function) ||
      (!while_streaming && rig->errors->len == 0))
    wrong = rig_verdict (rig);
  else
    wrong = check_one_error (rig, call, SPY_CAUSE);
  if (wrong)
    stress_fail ("call %d of %s: %s", fault.occurrence, call, wrong);

  if (spy_calls_since_armed () >= fault.occurrence &&
      !rig_run (rig, scenario->clip, 2))
    stress_fail ("call %d of %s spoils the next start", fault.occurrence, call);

  gboolean reached = tear_down (rig) >= fault.occurrence;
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
  Rig *rig = new_rig (scenario);

  spy_arm (function, 0);
  rig_run (rig, scenario->clip, scenario->n_frames);
  return tear_down (rig);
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

/* Takes @chain. */
static void
inject_all (Chain *chain, GstVideoFormat format, SourceKind source, int frames)
{
  g_autoptr (Clip) clip = clip_new_sized (chain, format, 96, 64);
  const Scenario scenario = { chain, clip, source, frames };
  g_autoptr (GArray) faults = list_faults (&scenario);
  guint injected = 0;

  for (guint i = 0; i < faults->len && !stress_out_of_time (); i++) {
    Fault fault = g_array_index (faults, Fault, i);

    g_debug (
        "call %d of %s", fault.occurrence, spy_function_name (fault.function));
    injected += inject (&scenario, fault);
  }
  g_print ("%u faults injected, of %u calls\n", injected, faults->len);
  if (injected == 0)
    stress_fail ("no fault was injected");
  chain_free (chain);
}

void
stress_faults_own_pool (void)
{
  inject_all (CHAIN_NEW (stress.seed, STAGE_BOX, STAGE_ANNOTATE, STAGE_SCALE,
                  STAGE_QUEUE, STAGE_SOBEL, STAGE_GRAY),
      GST_VIDEO_FORMAT_RGBA, SOURCE_OFFERED_POOL, 3);
}

void
stress_faults_foreign_memory (void)
{
  inject_all (CHAIN_NEW (stress.seed, STAGE_MEASURE, STAGE_TEE, STAGE_SOBEL),
      GST_VIDEO_FORMAT_I420, SOURCE_FOREIGN_POOL, 12);
}

void
stress_faults_cuda_memory (void)
{
  Chain *chain = CHAIN_NEW (stress.seed, STAGE_MEASURE, STAGE_BOX, STAGE_SOBEL);

  chain->stages[0].cuda_memory = chain->stages[2].cuda_memory = TRUE;
  inject_all (chain, GST_VIDEO_FORMAT_NV12, SOURCE_CUDA_MEMORY, 3);
}

/* The card is full from the start, or from a change to larger frames. */
static void
run_on_full_card (Rig *rig, const Clip *first, const Clip *large)
{
  GArray *blocks = first ? NULL : card_fill ();

  rig_start (rig);
  if (first) {
    rig_play (rig, first, CLIP_FRAMES);
    blocks = card_fill ();
  }
  rig_play (rig, large, CLIP_FRAMES);
  rig_end (rig);
  rig_stop (rig);
  card_empty (blocks);

  g_autofree char *wrong =
      check_one_error (rig, " failed", "CUDA_ERROR_OUT_OF_MEMORY");
  if (wrong)
    rig_fail (rig, "on a full card: %s", wrong);
  else
    g_print ("%s\n", (const char *) rig->errors->pdata[0]);
  rig_run (rig, large, CLIP_FRAMES);
}

void
stress_full_card (void)
{
  g_autoptr (Chain) chain = CHAIN_NEW (stress.seed, STAGE_BOX, STAGE_SOBEL,
      STAGE_ANNOTATE, STAGE_SCALE, STAGE_GRAY);
  g_autoptr (Clip) small =
      clip_new_sized (chain, GST_VIDEO_FORMAT_RGBA, 64, 48);
  /* These need more than the few blocks of 2 MiB that the small ones free. */
  g_autoptr (Clip) large =
      clip_new_sized (chain, GST_VIDEO_FORMAT_GRAY16_LE, 1600, 900);
  Rig *rig = rig_new (chain, (RigSetup){ .seed = stress.seed });

  run_on_full_card (rig, NULL, large);
  run_on_full_card (rig, small, large);
  tear_down (rig);
  if (spy_read ().objects != 0)
    stress_fail ("%d objects are leaked", (int) spy_read ().objects);
}

/* As with a build for another card. */
void
stress_unloadable_kernels (void)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_make ("cudabox", NULL));
  g_autoptr (GstBus) bus = gst_bus_new ();
  g_autoptr (GError) warning = NULL;
  int function = 0, backend;

  while (!g_str_equal (spy_function_name (function), "cuModuleLoadData"))
    function++;
  g_unsetenv ("GST_CUDAFILTERS_BACKEND");
  gst_element_set_bus (element, bus);
  card_share_with (element);
  spy_arm (function, 1);
  gst_element_set_state (element, GST_STATE_READY);
  spy_disarm ();

  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_WARNING);
  if (message)
    gst_message_parse_warning (message, &warning, NULL);
  g_object_get (element, "active-backend", &backend, NULL);
  if (backend != GST_CF_BACKEND_CPU || !warning ||
      !strstr (warning->message, "CPU: the kernels do not load"))
    stress_fail ("the element did not turn to the CPU with a warning");
  gst_element_set_state (element, GST_STATE_NULL);
  gst_bus_set_flushing (bus, TRUE);
}
