/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Restarts and caps changes leave nothing behind. */
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"
#include "tests/stress/usage.h"

#define WARM_UP_ROUNDS 12

/* Each kind of source in turn. */
static TrialSetup
setup_of_round (int round)
{
  return (TrialSetup){
    .source = round % (SOURCE_CUDA_MEMORY + (stress.on_cuda ? 1 : 0)),
    .seed = stress.seed,
  };
}

static void
create_and_destroy (const Chain *chain, const Clip *clip, int n_rounds)
{
  for (int round = 0; round < n_rounds; round++) {
    TrialSetup setup = setup_of_round (round);

    /* Seldom, because a context is slow to make. */
    setup.own_context = round % 100 == 0;
    g_autoptr (Trial) trial = trial_new (chain, setup);
    if (!trial_run (trial, clip, 3))
      return;
  }
}

/* Every other stop comes without EOS, while frames are on their way. */
static void
stop_and_start (Trial *trial, const Clip *clip, int n_rounds)
{
  for (int round = 0; round < n_rounds; round += 2) {
    trial->source.kind = setup_of_round (round / 2).source;
    trial_start (trial);
    trial_play (trial, clip, 3);
    trial_stop (trial);
    if (trial->wrong || trial->errors->len > 0) {
      g_autofree char *verdict = trial_verdict (trial);

      trial_fail (trial, "stopped in mid-stream: %s", verdict);
      return;
    }
    if (!trial_run (trial, clip, 3))
      return;
  }
}

void
stress_restart (void)
{
  g_autoptr (Chain) chain =
      chain_new_of_all (stress.seed, "cudaminmax ! queue ! ", "");
  g_autoptr (Clip) clip = clip_new_sized (chain, GST_VIDEO_FORMAT_NV12, 96, 64);
  g_autoptr (Trial) trial = trial_new (chain, setup_of_round (0));

  create_and_destroy (chain, clip, WARM_UP_ROUNDS);
  stop_and_start (trial, clip, WARM_UP_ROUNDS);

  Usage level = usage_read ();
  usage_check_level (&level, "after warming up");
  create_and_destroy (chain, clip, stress.count);
  usage_check_level (&level, "after creating and destroying");
  stop_and_start (trial, clip, stress.count);
  usage_check_level (&level, "after stopping and starting");
}

static gint64
frame_memory (void)
{
  Usage usage = usage_read ();

  return stress.on_cuda ? usage.plugin.device_bytes + usage.plugin.pinned_bytes
                        : usage.heap_bytes;
}

static void
change_caps (
    Trial *trial, const Clip *small, const Clip *large, const Clip *odd)
{
  const int n_frames = 2 * CLIP_FRAMES;

  trial_start (trial);
  trial_play (trial, small, n_frames);
  gint64 level = frame_memory ();

  for (int round = 0; round < stress.count; round++) {
    trial_play (trial, large, round == 0 ? n_frames : 1);
    trial_play (trial, odd, round);
    trial_play (trial, small, n_frames);

    /* Less than any plane of a large frame. */
    gint64 spare = large->info.width * large->info.height / 2;
    gint64 growth = frame_memory () - level;
    if (growth > spare) {
      trial_fail (trial,
          "%.0f bytes more than before the caps changed %d times",
          (double) growth, 3 * (round + 1));
      break;
    }
  }
  trial_finish (trial);
}

void
stress_caps_changes (void)
{
  g_autoptr (Chain) chain =
      chain_new_of_all (stress.seed, "cudaminmax overlay=false ! ", "");
  g_autoptr (Clip) small =
      clip_new_sized (chain, GST_VIDEO_FORMAT_NV12, 64, 48);
  g_autoptr (Clip) large =
      clip_new_sized (chain, GST_VIDEO_FORMAT_NV12, 960, 540);
  g_autoptr (Clip) odd = clip_new_sized (chain, GST_VIDEO_FORMAT_GRAY8, 33, 17);

  for (SourceKind source = 0; source < SOURCE_CUDA_MEMORY; source++) {
    g_autoptr (Trial) trial = trial_new (chain, setup_of_round (source));

    change_caps (trial, small, large, odd);
  }
}
