/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/morphology.h"
#include "tests/ops/windows.h"

/* A wide window of noise always holds the extreme code, which would hide a
 * wrong size. So this leaves only about one speck of noise in each window. */
static void
thin_out (Case *test, RefPicture *in, const CfBoxParams *window)
{
  int area = MIN (2 * window->radius_x + 1, in->info.width) *
      MIN (2 * window->radius_y + 1, in->info.height);
  int max_code = ref_picture_max_code (in);

  for (int c = 0; c < in->n_components; c++) {
    const RefComponent *each = &in->component[c];
    int count = each->width * each->height;

    ref_picture_fill_component (in, c, max_code / 2);
    for (int i = 0; i <= 2 * count / (area + 1); i++) {
      int place = case_int (test, 0, count - 1);

      each->codes[place] = case_int (test, 0, max_code);
    }
  }
  case_tell (test, "replaced by specks");
}

void
check_morphology (Case *test)
{
  g_autoptr (RefPicture) in = case_picture (test, case_format (test));
  g_autoptr (GArray) regions = case_regions (test, in);
  CfMorphologyParams params = { case_window (
      test, CF_BOX_MAX_RADIUS, regions) };

  params.method = case_int (test, CF_MORPHOLOGY_ERODE, CF_MORPHOLOGY_CLOSE);
  case_tell (test, "method %d", params.method);
  if (case_one_in (test, 2))
    thin_out (test, in, &params.window);
  case_filter_exactly (test, cf_morphology (NULL, NULL, &params), in,
      ref_morphology (in, &params));
}
