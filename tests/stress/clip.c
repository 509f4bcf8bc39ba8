/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/stress/clip.h"

#include "tests/stress/stress.h"
#include "tests/stress/trial.h"

static GstPadProbeReturn
copy_out (GstPad *pad, GstPadProbeInfo *info, gpointer pictures)
{
  RefPicture *picture = picture_on_pad (pad, GST_PAD_PROBE_INFO_BUFFER (info));

  g_assert_nonnull (picture);
  g_ptr_array_add (pictures, picture);
  return GST_PAD_PROBE_OK;
}

/* Returns the array that will collect the output of a stage. */
static GPtrArray *
tap_stage (Trial *trial, int stage)
{
  g_autoptr (GstElement) element = chain_find (trial->rig->bin, "stage", stage);
  GPtrArray *pictures =
      g_ptr_array_new_with_free_func ((GDestroyNotify) ref_picture_free);

  gst_pad_add_probe (g_list_last (element->srcpads)->data,
      GST_PAD_PROBE_TYPE_BUFFER, copy_out, pictures, NULL);
  return pictures;
}

/* @taps holds the input, then the output of each stage. */
static void
check_frame (Clip *clip, int index, const Trial *trial, GPtrArray *const *taps)
{
  const Chain *chain = trial->chain;
  ClipFrame *frame = &clip->frames[index];
  const GstStructure *measured = NULL;

  for (int i = 0; i < chain->n_stages; i++) {
    const Stage *stage = &chain->stages[i];
    const RefPicture *in = taps[i]->pdata[index],
                     *out = taps[i + 1]->pdata[index];
    const RefPicture *previous =
        taps[i]->pdata[(index + CLIP_FRAMES - 1) % CLIP_FRAMES];
    ModelFrame given = { in, &out->info, &model_region, measured, TRUE };
    /* A stage without a model only has to give the same output in later runs.
     */
    g_autoptr (RefPicture) expected =
        model_filter (stage->model, stage->element, &given);
    g_autofree char *wrong = NULL;

    if (expected)
      wrong = ref_picture_compare (expected, out, given.tolerance);
    else if (stage->model->judge)
      wrong = stage->model->judge (stage->element, &given, out);
    if (wrong) {
      trial_fail (trial, "stage %d, frame %d: %s", i, index, wrong);
      return;
    }
    if (i > 0 && stage[-1].model == &model_tensor) {
      frame->results[i][0] = model_minmax_tensor (stage[-1].element, in);
      frame->results[i][1] = gst_structure_copy (frame->results[i][0]);
    } else if (stage->model->measure) {
      frame->results[i][0] =
          stage->model->measure (stage->element, in, previous);
      frame->results[i][1] = stage->model->measure (stage->element, in, NULL);
    } else if (stage->model->follow) {
      frame->inputs[i] = ref_picture_copy (in);
    }
    if (stage->model == &model_minmax)
      measured = frame->results[i][0];
  }
  frame->out = ref_picture_copy (taps[chain->n_stages]->pdata[index]);
}

/* The second frame is the first with an object added, so that cudamotion finds
 * something. */
static RefPicture *
draw_frame (const GstVideoInfo *info, guint32 seed, int index)
{
  static const RefPattern patterns[CLIP_FRAMES] = { REF_PATTERN_NARROW,
    REF_PATTERN_NARROW, REF_PATTERN_RANDOM, REF_PATTERN_EXTREMES,
    REF_PATTERN_RANDOM };
  RefPicture *picture = ref_picture_new (info);
  gboolean has_object = index == 1;

  ref_picture_fill (
      picture, patterns[index], seed * CLIP_FRAMES + index - has_object);
  for (int c = 0; has_object && c < picture->n_components; c++) {
    const RefComponent *component = &picture->component[c];
    int top_bit = (ref_component_max_value (picture, c) + 1) / 2;

    for (int y = component->height / 4; y <= component->height / 2; y++) {
      for (int x = component->width / 4; x <= component->width / 2; x++)
        REF_SAMPLE (picture, c, x, y) ^= top_bit;
    }
  }
  return picture;
}

Clip *
clip_new (const Chain *chain, const GstVideoInfo *info, guint32 seed,
    const char *backend)
{
  g_autoptr (Trial) trial =
      trial_new (chain, (TrialSetup){ .backend = backend, .seed = seed });
  GPtrArray *taps[CHAIN_MAX_STAGES + 1] = { g_ptr_array_new () };
  Clip *clip = g_new0 (Clip, 1);

  clip->info = *info;
  for (int i = 0; i < CLIP_FRAMES; i++) {
    ClipFrame *frame = &clip->frames[i];

    frame->in = draw_frame (info, seed, i);
    g_ptr_array_add (taps[0], frame->in);
  }
  for (int i = 0; i < chain->n_stages; i++)
    taps[i + 1] = tap_stage (trial, i);

  if (trial_run (trial, clip, CLIP_FRAMES)) {
    for (int i = 0; i < CLIP_FRAMES; i++)
      check_frame (clip, i, trial, taps);
  }

  for (int i = 0; i <= chain->n_stages; i++)
    g_ptr_array_unref (taps[i]);
  return clip;
}

Clip *
clip_new_sized (
    const Chain *chain, GstVideoFormat format, int width, int height)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, format, width, height);
  return clip_new (chain, &info, stress.seed + width, "cpu");
}

void
clip_free (Clip *clip)
{
  for (int i = 0; i < CLIP_FRAMES; i++) {
    ref_picture_free (clip->frames[i].in);
    g_clear_pointer (&clip->frames[i].out, ref_picture_free);
    for (int k = 0; k < CHAIN_MAX_STAGES; k++)
      g_clear_pointer (&clip->frames[i].inputs[k], ref_picture_free);
    for (int k = 0; k < 2 * CHAIN_MAX_STAGES; k++)
      gst_clear_structure (&clip->frames[i].results[k / 2][k % 2]);
  }
  g_free (clip);
}
