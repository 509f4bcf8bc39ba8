/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/tone.h"

#include "tests/reference/clahe.h"
#include "tests/support/model.h"
#include "tests/support/pictures.h"

/* An RGB channel changes by at most this much when Y, U and V each change by 1.
 */
#define MATRIX_GAIN 3.5

/* Every lut-location stands for this LUT. */
static CfLut *
new_lut (void)
{
  return ref_lut_new (0, 5, 0.1);
}

/* The tones go straight to the output, unless chroma must be interpolated. */
static gboolean
writes_directly (const GstVideoInfo *in, const GstVideoInfo *out)
{
  if (GST_VIDEO_INFO_IS_GRAY (out))
    return !GST_VIDEO_INFO_IS_YUV (in);
  for (int axis = 0; axis < 2; axis++) {
    guint from = (axis ? in->finfo->h_sub : in->finfo->w_sub)[1];
    guint to = (axis ? out->finfo->h_sub : out->finfo->w_sub)[1];

    if (from > to ||
        (to &&
            ref_is_cosited (out, 1, axis) !=
                (from && ref_is_cosited (in, 1, axis))))
      return FALSE;
  }
  return TRUE;
}

/* A conversion magnifies the error of the picture before it. */
static RefPicture *
allow_for_conversion (RefPicture *own, int tolerance, ModelFrame *frame)
{
  const GstVideoInfo *out = frame->out;
  gboolean is_converted = frame->converts &&
      (own->info.finfo != out->finfo || !ref_same_color (&own->info, out));
  double gain = MATRIX_GAIN * (1 << out->finfo->depth[0]) /
      (ref_picture_white (own) - ref_picture_black (own));

  frame->tolerance += is_converted ? (int) (tolerance * gain) + 1 : tolerance;
  return own;
}

/* HDR is not modelled, nor is local contrast together with another step. */
static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  const RefPicture *in = frame->in;
  g_autofree CfLut *lut =
      model_text (element, "lut-location") ? new_lut () : NULL;
  CfToneParams params = { .gamma = model_number (element, "gamma", 1),
    .lut = lut };
  CfClaheParams clahe = { model_number (element, "local-contrast", 0),
    model_number (element, "tiles", 8) };

  if (params.gamma == 1 && !lut)
    return clahe.clip_limit > 0
        ? allow_for_conversion (ref_clahe (in, &clahe), 1, frame)
        : ref_picture_copy (in);
  if (clahe.clip_limit > 0)
    return NULL;

  GstVideoInfo info = in->info;
  if (frame->converts && writes_directly (&in->info, frame->out))
    info = *frame->out;
  else if (lut && GST_VIDEO_INFO_IS_GRAY (&info))
    gst_video_info_set_format (&info,
        info.finfo->depth[0] > 8 ? FORMAT (RGBA64_LE) : FORMAT (RGBx),
        info.width, info.height);

  RefPicture *own = ref_tone (in, &info, &params);
  return allow_for_conversion (
      own, ref_tone_tolerance (in, own, &params), frame);
}

static void
add_lut (Draft *draft)
{
  g_autofree CfLut *lut = new_lut ();
  g_autoptr (GString) text = ref_lut_to_text (lut);

  draft->file = new_temporary_file ();
  g_assert_true (g_file_set_contents (draft->file, text->str, -1, NULL));

  g_autofree char *escaped = g_strescape (draft->file, NULL);
  draft_set (draft, "lut-location=\"%s\"", escaped);
  /* The capsfilter keeps gray from becoming RGB. */
  draft->fixes_format = draft->info.finfo != NULL;
}

static void
make_up (Draft *draft)
{
  if (one_in (draft->random, 2)) {
    draft_choose (draft, "local-contrast", "1 2 40");
    draft_choose (draft, "tiles", "1 2 3");
    return;
  }
  draft_choose (draft, "gamma", "0.5 1.25 2.2");
  if (draft->with_options)
    add_lut (draft);
}

const Model model_tone = { "cudatone", "cudatone gamma=1.5", filter,
  .make_up = make_up };
