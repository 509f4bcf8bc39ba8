/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/edges.h"
#include "tests/support/model.h"

#define OPERATORS "sobel prewitt scharr simple sobel5"
#define DIRECTIONS "both x y"
#define NORMS "l1 l2"

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  CfEdgesParams params = {
    .op = model_choice (element, "operator", OPERATORS),
    .direction = model_choice (element, "direction", DIRECTIONS),
    .norm = model_choice (element, "norm", NORMS),
    .gain = model_number (element, "gain", 1),
    .normalize = model_choice (element, "normalize", MODEL_BOOLEAN),
    .border = model_choice (element, "border", MODEL_BORDERS),
    .output = model_choice (element, "output", "edges mask overlay"),
    .threshold = model_number (element, "threshold", 0.25),
    .color = model_color (element, 0xff00ff00),
  };

  return ref_edges (frame->in,
      params.output == CF_EDGES_OVERLAY
          ? GST_VIDEO_INFO_FORMAT (&frame->in->info)
          : model_gray_format (frame),
      &params);
}

static void
make_up (Draft *draft)
{
  draft_choose (draft, "operator", OPERATORS);
  draft_choose (draft, "direction", DIRECTIONS);
  draft_choose (draft, "norm", NORMS);
  draft_choose (draft, "gain", "0.25 0.25 0.25 0.03125 0.125 0.375");
  draft_choose (draft, "normalize", MODEL_BOOLEAN);
  draft_choose (draft, "border", MODEL_BORDERS);
  draft_choose (draft, "threshold", "0.0625 0.125 0.1875 0.25");
  if (draft->with_options) {
    draft_set (draft, "output=overlay color=0x%08x",
        g_rand_int (draft->random) | 1 << 24);
  } else {
    draft_choose (draft, "output", "edges edges edges edges mask");
    draft_choose_gray_format (draft);
  }
}

const Model model_sobel = { "cudasobel", "cudasobel", filter,
  .make_up = make_up };
