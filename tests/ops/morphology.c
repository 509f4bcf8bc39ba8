/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/morphology.h"
#include "tests/ops/choices.h"

/* A wide window of noise always holds the extreme sample value, which would
 * hide a wrong window size. So this leaves only about one speck of noise in
 * each window. */
static void
thin_out (Case *test, RefPicture *in, const CfWindowParams *window)
{
  int area = MIN (2 * window->radius_x + 1, in->info.width) *
      MIN (2 * window->radius_y + 1, in->info.height);
  int max_value = ref_picture_max_value (in);

  for (int c = 0; c < in->n_components; c++) {
    const RefComponent *each = &in->component[c];
    int count = each->width * each->height;

    ref_picture_fill_component (in, c, max_value / 2);
    for (int i = 0; i <= 2 * count / (area + 1); i++) {
      int place = case_int (test, 0, count - 1);

      each->samples[place] = case_int (test, 0, max_value);
    }
  }
  case_tell (test, "replaced by specks");
}

void
check_morphology (Case *test)
{
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  CfMorphologyParams params = { case_window (test, in, CF_WINDOW_MAX_RADIUS) };

  params.method = case_int (test, CF_MORPHOLOGY_ERODE, CF_MORPHOLOGY_CLOSE);
  case_tell (test, "method %d", params.method);
  if (case_one_in (test, 2))
    thin_out (test, in, &params.window);
  case_filter_exactly (test, cf_morphology (NULL, NULL, &params), in,
      ref_morphology (in, &params));
}
