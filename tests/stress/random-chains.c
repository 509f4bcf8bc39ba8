/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Random chains, formats, sizes, strides and settings against the reference. */
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"

#define N_THREADS 32

typedef struct {
  Chain *chain;
  Clip *clip;
  Trial *trial;
} Case;

static TrialSetup
random_setup (guint32 seed, const Chain *chain, const GstVideoInfo *info)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (~seed);
  gboolean takes_cuda_memory = check_on_cuda () && fits_cuda_memory (info) &&
      stage_is_ours (&chain->stages[0]);
  /* Padding before a picture must cover whole chroma samples. */
  int unit = GST_VIDEO_INFO_IS_YUV (info) ? 2 : 1;
  TrialSetup setup = { .seed = seed };

  setup.source = g_rand_int_range (
      random, 0, SOURCE_CUDA_MEMORY + (takes_cuda_memory ? 1 : 0));
  setup.sink_lacks_video_meta = g_rand_boolean (random);
  setup.padding.padding_left = g_rand_int_range (random, 0, 3) * unit;
  setup.padding.padding_top = g_rand_int_range (random, 0, 3) * unit;
  setup.padding.padding_right = g_rand_int_range (random, 0, 40);
  setup.padding.padding_bottom = g_rand_int_range (random, 0, 4);
  return setup;
}

/* Has made its checked first run. */
static Case
case_new (guint32 seed, const char *backend)
{
  GstVideoInfo info;
  Chain *chain = chain_new_random (seed, &info);
  Clip *clip = clip_new (chain, &info, seed, backend);

  return (Case){ chain, clip,
    trial_new (chain, random_setup (seed, chain, &info)) };
}

static void
case_clear (Case *test)
{
  trial_free (test->trial);
  clip_free (test->clip);
  chain_free (test->chain);
}

void
stress_random_chains (void)
{
  int done = 0;

  for (; done < stress.count && !stress_out_of_time (); done++) {
    Case test = case_new (stress.seed + done, check_backend ());

    /* Long enough for buffers to be used again. */
    trial_run (test.trial, test.clip, 3 * CLIP_FRAMES);
    case_clear (&test);
  }
  g_print ("%d chains from seed %d\n", done, stress.seed);
}

static gpointer
run_case (gpointer data)
{
  Case *test = data;

  trial_run (test->trial, test->clip, stress.count);
  return NULL;
}

static GstPadProbeReturn
check_untouched (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const Case *test = data;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  int index = GST_BUFFER_PTS (buffer) / TRIAL_FRAME_TIME % CLIP_FRAMES;
  g_autoptr (RefPicture) picture = picture_on_pad (pad, buffer);

  g_assert_nonnull (picture);
  g_autofree char *wrong =
      ref_picture_compare (test->clip->frames[index].in, picture, 0);
  if (wrong)
    trial_fail (test->trial, "the tee's other branch is changed: %s", wrong);
  return GST_PAD_PROBE_OK;
}

/* What stands before the tee changes no pixel, and what follows it draws. */
static void
case_init_with_tee (Case *test, SourceKind source)
{
  test->chain = chain_new (
      stress.seed, "cudaminmax overlay=false ! tee ! cudaminmax ! cudasobel");
  test->clip = clip_new_sized (test->chain, FORMAT (NV12), 160, 120);
  test->trial = trial_new (test->chain, (TrialSetup){ .source = source });

  g_autoptr (GstElement) branch =
      chain_find (test->trial->rig->bin, "branch", 1);
  gst_pad_add_probe (branch->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      check_untouched, test, NULL);
}

/* Side by side, chains give what each gave alone. */
void
stress_instances (void)
{
  GThread *threads[N_THREADS];
  Case tests[N_THREADS];

  for (int i = 0; i < N_THREADS; i++) {
    if (i < SOURCE_CUDA_MEMORY)
      case_init_with_tee (&tests[i], i);
    else
      tests[i] = case_new (stress.seed * 1000 + i, "cpu");
  }
  for (int i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("instance", run_case, &tests[i]);
  for (int i = 0; i < N_THREADS; i++) {
    g_thread_join (threads[i]);
    case_clear (&tests[i]);
  }
}
