/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/distance.h"
#include "tests/support/model.h"

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  CfDistanceParams params = {
    .threshold = model_number (element, "threshold", 0.5),
    .invert = model_choice (element, "invert", MODEL_BOOLEAN),
    .gain = model_number (element, "gain", 1),
  };
  gboolean deep = !frame->converts ||
      (GST_VIDEO_INFO_IS_GRAY (frame->out) && frame->out->finfo->depth[0] > 8);

  return ref_distance (frame->in,
      deep ? GST_VIDEO_FORMAT_GRAY16_LE : GST_VIDEO_FORMAT_GRAY8, &params);
}

static void
make_up (Draft *draft)
{
  draft_choose (draft, "threshold", "0.1 0.5 0.5 0.9");
  draft_choose (draft, "invert", MODEL_BOOLEAN);
  draft_choose (draft, "gain", "1 20.5 3000");

  draft->fixes_format = draft->info.finfo != NULL;
  if (draft->fixes_format)
    draft->info.finfo = gst_video_format_get_info (one_in (draft->random, 2)
            ? GST_VIDEO_FORMAT_GRAY16_LE
            : GST_VIDEO_FORMAT_GRAY8);
}

const Model model_distance = { "cudadistance", "cudadistance gain=40", filter,
  .make_up = make_up };
