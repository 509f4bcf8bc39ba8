/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"
#include "tests/support/rig.h"

static const char *const methods[] = { "cudagray method=bt601",
  "cudagray method=bt709", "cudagray method=red", "cudagray method=green",
  "cudagray method=blue", "cudagray method=alpha" };

GST_START_TEST (test_format)
{
  GstVideoFormat format = all_formats[__i__];

  check_odd_sizes ("cudagray", format, ref_gray_format (format));
  check_odd_sizes ("cudagray", format, format);
}
GST_END_TEST

GST_START_TEST (test_big_endian_input)
{
  check_odd_sizes ("cudagray", FORMAT (GRAY16_BE), FORMAT (GRAY16_LE));
}
GST_END_TEST

GST_START_TEST (test_method)
{
  static const GstVideoFormat formats[] = { FORMAT (ARGB), FORMAT (BGRx),
    FORMAT (GBRA), FORMAT (RGBA64_LE) };

  check_format_kinds (methods[__i__], NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    check_odd_sizes (methods[__i__], formats[i], ref_gray_format (formats[i]));
    check_odd_sizes (methods[__i__], formats[i], formats[i]);
  }
}
GST_END_TEST

GST_START_TEST (test_channel_order)
{
  g_autoptr (RefPicture) primaries =
      picture_new_flat (rgb8_formats[__i__], 3, 1, 0);

  for (int c = 0; c < 3; c++)
    REF_CODE (primaries, c, c, 0) = 255;

  g_autoptr (RefPicture) bt601 = process ("cudagray", primaries, NULL);
  g_autoptr (RefPicture) bt709 =
      process ("cudagray method=bt709", primaries, NULL);
  ASSERT_CODES (bt601, 76, 150, 29);
  ASSERT_CODES (bt709, 54, 182, 18);
}
GST_END_TEST

GST_START_TEST (test_range_follows_the_caps)
{
  g_autoptr (Rig) rig = rig_new ("cudagray", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (P010_10LE), 33, 9, 1);

  rig_check (rig, in);
  in->info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  rig_check (rig, in);
}
GST_END_TEST

static void
add_tests (TCase *tests)
{
  add_table_test (tests, test_format, all_formats);
  tcase_add_test (tests, test_big_endian_input);
  add_table_test (tests, test_method, methods);
  add_table_test (tests, test_channel_order, rgb8_formats);
  tcase_add_test (tests, test_range_follows_the_caps);
}

CHECK_MAIN (add_tests)
