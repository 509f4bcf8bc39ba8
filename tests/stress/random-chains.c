/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This test compares random chains, formats, sizes, strides and settings with
 * the reference. */
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"

static TrialSetup
random_setup (guint32 seed, const Chain *chain, const GstVideoInfo *info)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (~seed);
  gboolean takes_cuda_memory = gpu_context () && fits_cuda_memory (info) &&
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

static gboolean
try_chain (guint32 seed)
{
  GstVideoInfo info;
  g_autoptr (Chain) chain = chain_new_random (seed, &info);
  g_autoptr (Clip) clip = clip_new (chain, &info, seed, check_backend ());
  g_autoptr (Trial) trial =
      trial_new (chain, random_setup (seed, chain, &info));

  /* The run is long enough for buffers to be used again. */
  return trial_run (trial, clip, 3 * CLIP_FRAMES);
}

TEST (test_random_chains)
{
  stress_try_seeds (150, try_chain);
}
