/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The frames of earlier caps are freed while the chain plays on. */
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"
#include "tests/stress/usage.h"

static gint64
frame_memory (void)
{
  Usage usage = usage_read ();

  return check_on_cuda ()
      ? usage.plugin.device_bytes + usage.plugin.pinned_bytes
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

  for (int round = 0; round < stress_count (3); round++) {
    trial_play (trial, large, round == 0 ? n_frames : 1);
    trial_play (trial, odd, round);
    trial_play (trial, small, n_frames);

    /* The allowance is less than any plane of a large frame. */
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

TEST (test_caps_changes)
{
  g_autoptr (Chain) chain =
      chain_new_of_all (stress.seed, "cudaminmax overlay=false ! ");
  g_autoptr (Clip) small = clip_new_sized (chain, FORMAT (NV12), 64, 48);
  g_autoptr (Clip) large = clip_new_sized (chain, FORMAT (NV12), 960, 540);
  g_autoptr (Clip) odd = clip_new_sized (chain, FORMAT (GRAY8), 33, 17);

  for (SourceKind source = 0; source < SOURCE_CUDA_MEMORY; source++) {
    g_autoptr (Trial) trial =
        trial_new (chain, (TrialSetup){ .n_threads = 2, .source = source });

    change_caps (trial, small, large, odd);
  }
}
