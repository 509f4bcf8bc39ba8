/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/draw.h"
#include "tests/support/model.h"

#include <math.h>

/* Gray that becomes colour is converted first, and so is the @threshold. */
static RefPicture *
lay_ground (ModelFrame *frame, int *threshold)
{
  const RefPicture *in = frame->in;

  if (*threshold < 0 || !frame->converts ||
      !GST_VIDEO_INFO_IS_GRAY (&in->info) ||
      GST_VIDEO_INFO_IS_GRAY (frame->out))
    return ref_picture_copy (in);

  CfConvertParams params = ref_convert_params (&in->info, frame->out);
  RefPicture *ground =
      model_convert (in, frame->out, &params, &frame->tolerance);
  double share = (double) (*threshold - ref_picture_black (in)) /
      (ref_picture_white (in) - ref_picture_black (in));

  *threshold = MAX (lrint (ref_picture_black (ground) * (1 - share) +
                        ref_picture_white (ground) * share),
      0);
  return ground;
}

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
    info->height, MAX (MIN (info->width, info->height) / 120, 3) };

  if ((frame->region || frame->measured) && !shows_nothing)
    return NULL;
  frame->tolerance += zebra >= 0;

  g_autoptr (RefPicture) ground = lay_ground (frame, &zebra);
  stripes.data = zebra;
  return ref_draw (ground, &(CfDrawParams){ &stripes, zebra >= 0 }, NULL);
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
    draft_set (draft, "show=regions+zones+scopes");
}

const Model model_overlay = { "cudaoverlay", "cudaoverlay zebra=200", filter,
  .make_up = make_up };
