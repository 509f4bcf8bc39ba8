/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"
#include "tests/support/model.h"

/* A mask depends on all the frames before. */
static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  return model_choice (element, "output", "frame mask")
      ? NULL
      : ref_picture_copy (frame->in);
}

/* So do its results, which therefore stay out of a chain's frames and messages.
 * An alarm that is never raised keeps it at work. */
static void
make_up (Draft *draft)
{
  draft_choose (draft, "threshold", "20 5 60");
  draft_choose (draft, "history", "10 0.1");
  draft_set (draft,
      "post-messages=false attach-meta=false alarms=never,field=count,below=0");
}

const Model model_motion = { "cudamotion", "cudamotion", filter,
  .make_up = make_up, .passes_frames = TRUE };
