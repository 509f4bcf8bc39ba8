/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/warp.h"
#include "tests/support/model.h"

/* Only settings whose positions are exact multiples of 1/32 are modelled: a
 * zoom that is a power of two, and half a turn. */
static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  static const CfScaleMethod methods[] = { CF_SCALE_LINEAR, CF_SCALE_NEAREST };
  int width = frame->in->info.width, height = frame->in->info.height;
  double zoom = model_number (element, "zoom", 1);
  double scale = (model_number (element, "roll", 0) == 180 ? -1 : 1) / zoom;
  CfWarpParams params = {
    { cf_homography_scale (1, 1, -width / 2.0, -height / 2.0),
        .to_input =
            cf_homography_scale (scale, scale, width / 2.0, height / 2.0) },
    { 0, 0, width, height },
    methods[model_choice (element, "method", "linear nearest")],
    0xff000000,
    zoom >= 1,
  };

  return ref_warp (frame->in, width, height, &params);
}

static void
make_up (Draft *draft)
{
  draft_choose (draft, "zoom", "2 4 0.5");
  draft_choose (draft, "roll", "0 180");
  draft_choose (draft, "method", "linear nearest");
  draft->fixes_size = draft->info.finfo != NULL;
  draft->region_is_intact = FALSE;
}

const Model model_warp = { "cudawarp", "cudawarp zoom=2", filter,
  .make_up = make_up };
