/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"
#include "tests/support/model.h"

#define METHODS "bt601 bt709 red green blue alpha"

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  CfGrayParams params = { model_choice (element, "method", METHODS) };

  return ref_gray (frame->in, model_gray_format (frame), &params);
}

/* The alpha method is left out, because it would make most frames look alike.
 */
static void
make_up (Draft *draft)
{
  draft_choose (draft, "method", "bt601 bt709 red green blue");
  draft_choose_gray_format (draft);
}

const Model model_gray = { "cudagray", "cudagray", filter, .make_up = make_up };
