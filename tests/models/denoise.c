/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/model.h"

/* The output depends on the frames before, and tests/elements/denoise.c checks
 * that. At this strength, those frames weigh far less than a sample value, so
 * the element does all its work and must put out its input. */
#define FAINT "strength=0.00001"

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  return strstr (element, FAINT) ? ref_picture_copy (frame->in) : NULL;
}

static void
make_up (Draft *draft)
{
  draft_set (draft, FAINT);
}

const Model model_denoise = { "cudadenoise", "cudadenoise " FAINT, filter,
  .make_up = make_up };
