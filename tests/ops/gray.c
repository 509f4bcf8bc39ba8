/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"
#include "tests/support/case.h"

void
check_gray (Case *test)
{
  GstVideoFormat format = case_format (test);
  g_autoptr (RefPicture) in = case_picture (test, format);
  CfGrayParams params = { 0 };

  params.method = case_one_in (test, 3)
      ? CF_GRAY_BT601
      : case_int (test, CF_GRAY_BT601, CF_GRAY_ALPHA);
  case_tell (test, "method %d", params.method);
  case_filter_exactly (test, cf_gray (NULL, NULL, &params), in,
      case_limit_gray (
          test, ref_gray (in, case_gray_output (test, format), &params)));
}
