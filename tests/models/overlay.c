/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/draw.h"
#include "tests/support/model.h"

/* Only the zebra stripes are modelled. The rest depends on fonts, and is tested
 * separately. */
static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  const GstVideoInfo *info = &frame->in->info;
  int zebra = model_number (element, "zebra", -1);
  const char *show = model_text (element, "show");
  gboolean shows_nothing = show && show[0] == '0';
  CfDrawShape stripes = { CF_DRAW_STRIPES, 0xc0000000, 0, 0, info->width,
    info->height, MAX (MIN (info->width, info->height) / 120, 3), zebra };

  if ((frame->region || frame->measured) && !shows_nothing)
    return NULL;
  frame->tolerance += zebra >= 0;
  return ref_draw (frame->in, &(CfDrawParams){ &stripes, zebra >= 0 });
}

static void
make_up (Draft *draft)
{
  draft_choose (
      draft, "zebra", draft->info.finfo ? "-1 -1 100 200" : "100 200");
  if (one_in (draft->random, 2))
    draft_set (draft, "show=0");
  /* The first frame has no readout of change, so it would not repeat. */
  else if (!draft->info.finfo || draft->measures_change)
    draft_set (draft, "show=regions+zones");
}

const Model model_overlay = { "cudaoverlay", "cudaoverlay zebra=200", filter,
  .make_up = make_up };
