/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/scopes.h"
#include "tests/ops/choices.h"

#define MAX_PIXELS 100000
#define FAST_FORMATS \
  "GRAY8, GRAY16_LE, I420, YV12, NV12, NV21, P010_10LE, YUY2, UYVY, YVYU, " \
  "RGBA, xBGR, RGB, BGR"

/* The fast kernels need a wide frame. A few frames are so high
 * that a thread has several patches, and that counts saturate. */
static RefPicture *
pick_input (Case *test)
{
  int width, height;

  if (case_one_in (test, 2)) {
    case_size_up_to (test, MAX_PIXELS, &width, &height);
    return case_blank_picture (test, case_format (test), width, height);
  }
  width = case_int (test, 641, case_one_in (test, 2) ? 1600 : 12000);
  height = case_int (test, 2, 6);
  if (case_one_in (test, 200)) {
    width = case_int (test, 2561, 2800);
    height = case_int (test, 514, 800);
  }
  return case_blank_picture (
      test, case_format_from (test, FAST_FORMATS)->format, width, height);
}

void
check_scopes (Case *test)
{
  g_autoptr (RefPicture) in = pick_input (test);
  g_autoptr (RefPicture) blank = ref_scopes_new_counts (in);
  CfScopesParams params = { case_one_in (test, 2) ? 7 : case_int (test, 1, 7),
    .shift = in->info.finfo->depth[0] - 8 };

  case_fill (test, in);
  if (params.shift > 0 && case_one_in (test, 3)) {
    params.base = case_int (test, 0, ref_picture_max_value (in));
    params.shift = case_int (test, 0, params.shift);
  }
  case_tell (test, "scopes %d, base %d, shift %d", params.scopes, params.base,
      params.shift);

  /* The blank picture gives only the size, as the reference checks the
   * counts. */
  g_autoptr (RefPicture) counts = case_filter (
      test, cf_scopes (NULL, NULL, &params), in, blank, G_MAXUINT16);
  if (counts)
    case_fail (test, "the reference", ref_scopes_check (in, &params, counts));
}
