/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/canny.h"
#include "tests/support/model.h"

#define NORMS "l1 l2"

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  gboolean overlays = model_choice (element, "output", "mask overlay");
  CfCannyParams params = {
    .sigma = model_number (element, "sigma", 1.4),
    .low_threshold = model_number (element, "low-threshold", 50),
    .high_threshold = model_number (element, "high-threshold", 150),
    .norm = model_choice (element, "norm", NORMS),
    .output = overlays ? CF_EDGES_OVERLAY : CF_EDGES_MASK,
    .thickness = model_number (element, "thickness", 1),
    .color = model_color (element, 0xff00ff00),
  };

  return ref_canny (frame->in,
      overlays ? GST_VIDEO_INFO_FORMAT (&frame->in->info)
               : model_gray_format (frame),
      &params);
}

static void
make_up (Draft *draft)
{
  draft_choose (draft, "sigma", "0 0.75 1.4 1.4 2.5");
  draft_choose (draft, "low-threshold", "5 20 50");
  draft_choose (draft, "high-threshold", "15 40 100");
  draft_choose (draft, "norm", NORMS);
  draft_choose (draft, "thickness", "1 1 1 2 3");
  if (draft->with_options)
    draft_set (draft, "output=overlay color=0x%08x",
        g_rand_int (draft->random) | 1 << 24);
  else
    draft_choose_gray_format (draft);
}

const Model model_canny = { "cudacanny", "cudacanny", filter,
  .make_up = make_up };
