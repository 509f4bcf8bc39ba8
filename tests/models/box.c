/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/box.h"
#include "tests/support/model.h"

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  CfBoxParams params = {
    .radius_x = model_number (element, "radius", 1),
    .radius_y = model_number (element, "radius-y", -1),
    .border = model_choice (element, "border", MODEL_BORDERS),
    .regions = frame->region,
    .n_regions = model_choice (element, "regions", "frame roi-meta"),
  };

  if (params.radius_y < 0)
    params.radius_y = params.radius_x;
  if (params.n_regions > 0 && !frame->region)
    return ref_picture_copy (frame->in);
  return ref_box (frame->in, &params);
}

static void
make_up (Draft *draft)
{
  /* The second are never neutral, nor so wide that all frames look alike. */
  const char *radii =
      draft->info.finfo ? "0 1 1 1 2 3 4 7 16 40 127" : "1 2 3 5 8 12";

  draft_choose (draft, "radius", radii);
  if (one_in (draft->random, 3))
    draft_choose (draft, "radius-y", radii);
  draft_choose (draft, "border", MODEL_BORDERS);
  if (draft->with_options && draft->region_is_intact)
    draft_set (draft, "regions=roi-meta");
}

const Model model_box = { "cudabox", "cudabox", filter, .make_up = make_up };
