/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/stats.h"
#include "tests/support/case.h"

/* Sets a few lone pixels, which favour the corners and may tie, to @code. They
 * fall inside and outside the region. */
static void
plant (Case *test, RefPicture *picture, int code)
{
  int channels = GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1;

  for (int n = case_int (test, 0, 3); n > 0; n--) {
    CfRect rect = case_rect (test, picture->info.width, picture->info.height);
    int x = rect.x + rect.width - 1, y = rect.y + rect.height - 1;

    for (int c = case_int (test, 0, channels - 1); c < channels; c++)
      REF_CODE (picture, c, x, y) = code;
    case_tell (test, "%d at (%d, %d)", code, x, y);
  }
}

static void
pick_options (Case *test, int max_code, CfStatsParams *params)
{
  static const double clips[] = { 1e-9, 0.001, 0.01, 0.25, 0.5 };
  const int thresholds[] = { 0, max_code - 1, max_code, max_code + 1, 65535,
    G_MAXINT };

  params->clip = 0;
  params->dark_threshold = -1;
  if (case_one_in (test, 3))
    params->clip = case_one_in (test, 2) ? CASE_PICK (test, clips)
                                         : case_double (test, 0, 0.5);
  if (case_one_in (test, 3))
    params->dark_threshold = case_one_in (test, 3)
        ? CASE_PICK (test, thresholds)
        : case_int (test, 0, max_code);
}

static char *
compare (gconstpointer expected, gconstpointer actual)
{
  return ref_stats_compare (expected, actual);
}

void
check_stats (Case *test)
{
  CfStatsParams params = { 0 };
  int width, height;

  case_size (test, &width, &height);
  g_autoptr (RefPicture) in =
      case_blank_picture (test, case_format (test), width, height);
  g_autoptr (RefPicture) previous = NULL;
  int max_code = ref_picture_max_code (in);
  int n_frames = case_one_in (test, 4) ? 3 : 1;

  params.region = case_one_in (test, 2) ? (CfRect){ 0, 0, width, height }
                                        : case_rect (test, width, height);
  params.channels = case_one_in (test, 3) ? CF_STATS_ALL : CF_STATS_LUMA;

  for (int i = 0; i < n_frames && !test->failure; i++) {
    case_fill (test, in);
    plant (test, in, 0);
    plant (test, in, max_code);
    pick_options (test, max_code, &params);
    if (n_frames > 1)
      params.difference = i == 0 ? CF_DIFFERENCE_KEEP : CF_DIFFERENCE_COMPARE;
    case_tell (test,
        "region %dx%d at (%d, %d), channels %d, clip %.17g, dark threshold %d, "
        "difference %d",
        params.region.width, params.region.height, params.region.x,
        params.region.y, params.channels, params.clip, params.dark_threshold,
        params.difference);

    CfStats expected = ref_measure (in, previous, &params);
    case_measure (test, cf_stats (NULL, NULL, &params), in, &expected, compare);
    g_clear_pointer (&previous, ref_picture_free);
    previous = ref_picture_copy (in);
  }
}
