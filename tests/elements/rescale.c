/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudarescale's pixels: methods, values and format changes. */
#include "tests/reference/stats.h"
#include "tests/support/rig.h"

#include <math.h>

static const char *const methods[] = { "linear", "nearest", "area", "cubic",
  "lanczos" };

static const char *const levels[] = {
  "cudarescale gain=0",
  "cudarescale gain=0.5",
  "cudarescale gain=1.7",
  "cudarescale offset=20",
  "cudarescale gain=1.25 offset=-37.5",
};

GST_START_TEST (test_format)
{
  GstVideoFormat format = all_formats[__i__];
  g_autofree char *caps = raw_caps_string (format, 23, 31);
  g_autoptr (RefPicture) in = picture_new_noise (format, 67, 13, 1);
  g_autoptr (Rig) rig = rig_new ("cudarescale add-borders=false", caps);

  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++) {
    g_autofree char *method = g_strconcat ("method=", methods[i], NULL);

    rig_set (rig, method);
    rig_check (rig, in);
  }
  check_odd_sizes ("cudarescale gain=1.3 offset=-9", format, format);
}
GST_END_TEST

GST_START_TEST (test_method)
{
  static const char *const sizes[] = { "video/x-raw,width=1,height=1",
    "video/x-raw,width=20,height=11", "video/x-raw,width=53,height=8",
    "video/x-raw,width=106,height=75" };
  g_autofree char *line = g_strconcat (
      "cudarescale add-borders=false method=", methods[__i__], NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    check_format_kinds (line, sizes[i]);
}
GST_END_TEST

GST_START_TEST (test_levels)
{
  check_format_kinds (levels[__i__], NULL);
  check_format_kinds (levels[__i__], "video/x-raw,width=40,height=50");
}
GST_END_TEST

GST_START_TEST (test_rgb_layouts)
{
  GstVideoFormat format = rgb8_formats[__i__];
  g_autofree char *same_size = raw_caps_string (format, 0, 0);
  g_autofree char *resized = raw_caps_string (format, 13, 10);
  g_autoptr (Rig) converting = rig_new ("cudarescale", same_size);
  g_autoptr (Rig) scaling = rig_new ("cudarescale gain=0.8", resized);

  for (int i = 0; i < N_RGB8_FORMATS; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (rgb8_formats[i], 35, 7, i);

    rig_check (converting, in);
    rig_check (scaling, in);
  }
}
GST_END_TEST

GST_START_TEST (test_gray_depths)
{
  static const char *const lines[] = { "cudarescale",
    "cudarescale gain=1.5 offset=-20" };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    check_odd_sizes (lines[i], FORMAT (GRAY16_LE), FORMAT (GRAY8));
    check_odd_sizes (lines[i], FORMAT (GRAY8), FORMAT (GRAY16_LE));
  }
}
GST_END_TEST

static RefPicture *
scale_row (const char *line, GstVideoFormat format, const int *codes, int width,
    const char *out_caps)
{
  g_autoptr (RefPicture) in = picture_new_codes (format, width, 1, codes);

  return process (line, in, out_caps);
}

GST_START_TEST (test_depth)
{
  g_autoptr (RefPicture) out = scale_row ("cudarescale", FORMAT (GRAY16_LE),
      (int[]){ 0, 256, 32896, 65535 }, 4, "video/x-raw,format=GRAY8");

  ASSERT_CODES (out, 0, 1, 128, 255);
}
GST_END_TEST

GST_START_TEST (test_twelve_bit_camera)
{
  g_autoptr (RefPicture) out = scale_row ("cudarescale gain=16.004",
      FORMAT (GRAY16_LE), (int[]){ 0, 4095 }, 2, "video/x-raw,format=GRAY8");

  ASSERT_CODES (out, 0, 255);
}
GST_END_TEST

GST_START_TEST (test_saturation)
{
  g_autoptr (RefPicture) deep = scale_row (
      "cudarescale gain=65535", FORMAT (GRAY16_LE), (int[]){ 65535 }, 1, NULL);
  g_autoptr (RefPicture) shallow = scale_row (
      "cudarescale gain=1.5", FORMAT (GRAY8), (int[]){ 0, 100, 200 }, 3, NULL);

  ASSERT_CODES (deep, 65535);
  ASSERT_CODES (shallow, 0, 150, 255);
}
GST_END_TEST

GST_START_TEST (test_pixel_centres)
{
  g_autoptr (RefPicture) out = scale_row ("cudarescale add-borders=false",
      FORMAT (GRAY8), (int[]){ 0, 100 }, 2, "video/x-raw,width=4,height=1");

  ASSERT_CODES (out, 0, 25, 75, 100);
}
GST_END_TEST

GST_START_TEST (test_aliasing)
{
  int stripes[64];

  for (int x = 0; x < 64; x++)
    stripes[x] = x % 8 == 0 ? 255 : 0;

  g_autoptr (RefPicture) out = scale_row ("cudarescale method=area",
      FORMAT (GRAY8), stripes, 64, "video/x-raw,width=8,height=1");
  assert_flat (out, 0, 32);
}
GST_END_TEST

/* Truncating would be within 1 too, and lose half a code on average. */
GST_START_TEST (test_gain_is_unbiased)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 200, 100, 1);
  g_autoptr (RefPicture) out = process ("cudarescale gain=0.7371", in, NULL);
  CfStats before = ref_measure (in, NULL, &(CfStatsParams){ 0 });
  CfStats after = ref_measure (out, NULL, &(CfStatsParams){ 0 });
  double bias = ref_stats_mean (&after) - 0.7371 * ref_stats_mean (&before);

  fail_unless (fabs (bias) < 0.05, "the mean is off by %g", bias);
}
GST_END_TEST

static void
add_tests (TCase *tests)
{
  add_table_test (tests, test_format, all_formats);
  add_table_test (tests, test_method, methods);
  add_table_test (tests, test_levels, levels);
  add_table_test (tests, test_rgb_layouts, rgb8_formats);
  tcase_add_test (tests, test_gray_depths);
  tcase_add_test (tests, test_depth);
  tcase_add_test (tests, test_twelve_bit_camera);
  tcase_add_test (tests, test_saturation);
  tcase_add_test (tests, test_pixel_centres);
  tcase_add_test (tests, test_aliasing);
  tcase_add_test (tests, test_gain_is_unbiased);
}

CHECK_MAIN (add_tests)
