/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/clahe.h"

#include "tests/ops/choices.h"

void
check_clahe (Case *test)
{
  static const double limits[] = { 0.01, 1, 2, 2, 3.5, 40, 1000 };
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (case_format (test));
  g_autoptr (RefPicture) in =
      case_input (test, format, case_one_in (test, 100) ? 3 << 20 : 30000);
  CfClaheParams params = { CASE_PICK (test, limits), 8 };

  /* A deep histogram is large, so such cases have few tiles. */
  if (format->depth[0] == 16)
    params.tiles = case_int (test, 1, case_one_in (test, 20) ? 8 : 2);
  else if (case_one_in (test, 2))
    params.tiles =
        case_int (test, 1, format->depth[0] > 8 ? 9 : CF_CLAHE_MAX_TILES);
  case_fill (test, in);
  case_tell (test, "clip limit %g, %d tiles", params.clip_limit, params.tiles);

  g_autoptr (RefPicture) expected = ref_clahe (in, &params);
  G_GNUC_UNUSED g_autoptr (RefPicture) result =
      case_filter (test, cf_clahe (NULL, NULL, &params), in, expected, 1);
}
