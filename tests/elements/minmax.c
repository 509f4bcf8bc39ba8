/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What cudaminmax finds in a frame, and what it draws on it. */
#include "tests/support/rig.h"

static const char *const settings[] = {
  "cudaminmax channels=luma clip=0.01",
  "cudaminmax clip=0.5",
  "cudaminmax channels=all",
  "cudaminmax dark-threshold=0",
  "cudaminmax dark-threshold=100",
  "cudaminmax dark-threshold=65535",
  "cudaminmax roi-x=7 roi-y=3",
  "cudaminmax roi-width=17 roi-height=5",
  "cudaminmax roi-x=52 roi-y=36",
  "cudaminmax roi-x=33 roi-y=20 roi-width=500 roi-height=500",
  "cudaminmax roi-x=1 roi-width=30 channels=all clip=0.1 dark-threshold=77",
};

GST_START_TEST (test_format)
{
  GstVideoFormat format = all_formats[__i__];

  check_odd_sizes ("cudaminmax", format, format);
  check_odd_sizes (
      "cudaminmax channels=all clip=0.07 dark-threshold=90", format, format);
}
GST_END_TEST

GST_START_TEST (test_setting)
{
  check_format_kinds (settings[__i__], NULL);
}
GST_END_TEST

static void
assert_extreme (
    const GstStructure *fields, const char *name, int code, int x, int y)
{
  g_autofree char *x_name = g_strconcat (name, "-x", NULL);
  g_autofree char *y_name = g_strconcat (name, "-y", NULL);

  fail_unless_equals_int (int_field (fields, name), code);
  fail_unless_equals_int (int_field (fields, x_name), x);
  fail_unless_equals_int (int_field (fields, y_name), y);
}

GST_START_TEST (test_telemetry_rows)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax roi-height=120", NULL);
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (GRAY16_LE), 160, 122, 29500);

  REF_CODE (in, 0, 80, 60) = 31000;
  for (int x = 0; x < 160; x++) {
    REF_CODE (in, 0, x, 120) = 0;
    REF_CODE (in, 0, x, 121) = 58744;
  }

  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  assert_extreme (fields, "min", 29500, 0, 0);
  assert_extreme (fields, "max", 31000, 80, 60);
}
GST_END_TEST

GST_START_TEST (test_thin_frames)
{
  static const Size sizes[] = { { 1, 1 }, { 1025, 1 }, { 1, 1025 } };
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    int x = sizes[i].width - 1, y = sizes[i].height - 1;
    g_autoptr (RefPicture) in =
        picture_new_flat (FORMAT (GRAY8), x + 1, y + 1, 100);

    REF_CODE (in, 0, x, y) = 200;
    g_autoptr (GstStructure) peak = rig_measure (rig, in);
    assert_extreme (peak, "max", 200, x, y);

    REF_CODE (in, 0, x, y) = 3;
    g_autoptr (GstStructure) pit = rig_measure (rig, in);
    assert_extreme (pit, "min", 3, x, y);
  }
}
GST_END_TEST

GST_START_TEST (test_flat_frames)
{
  static const int codes[] = { 255, 0, 7 };
  g_autoptr (Rig) rig = rig_new ("cudaminmax clip=0.01", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (codes); i++) {
    g_autoptr (RefPicture) in =
        picture_new_flat (FORMAT (GRAY8), 640, 480, codes[i]);
    g_autoptr (GstStructure) fields = rig_measure (rig, in);

    assert_extreme (fields, "min", codes[i], 0, 0);
    assert_extreme (fields, "max", codes[i], 0, 0);
    assert_statistics (rig->line, in, NULL, fields);
  }
}
GST_END_TEST

GST_START_TEST (test_ties)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 1920, 1080, 9);

  REF_CODE (in, 0, 1900, 3) = REF_CODE (in, 0, 2, 900) = 250;

  g_autoptr (GstBuffer) frame = ref_picture_to_buffer (in);
  for (int i = 0; i < 1000; i++) {
    g_autoptr (GstBuffer) out =
        rig_convert (rig, &in->info, gst_buffer_copy (frame));

    assert_extreme (statistics_meta (out), "max", 250, 1900, 3);
  }
}
GST_END_TEST

/* Sums in single or even double precision would lose the one odd sample. */
GST_START_TEST (test_sums_are_exact)
{
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (GRAY16_LE), 1920, 1080, 65535);

  REF_CODE (in, 0, 1000, 1000) = 65534;
  check_line ("cudaminmax", in, NULL);
}
GST_END_TEST

static gboolean
stands_out (const RefPicture *before, const RefPicture *after, int x, int y)
{
  for (int c = 0; c < (GST_VIDEO_INFO_IS_RGB (&before->info) ? 3 : 1); c++) {
    if (ABS (REF_CODE (before, c, x, y) - REF_CODE (after, c, x, y)) >
        ref_picture_max_code (before) / 4)
      return TRUE;
  }
  return FALSE;
}

static int
count_changes (const RefPicture *before, const RefPicture *after, CfRect rect)
{
  int changes = 0;

  for (int y = rect.y; y < rect.y + rect.height; y++) {
    for (int x = rect.x; x < rect.x + rect.width; x++)
      changes += stands_out (before, after, x, y);
  }
  return changes;
}

/* The marks must stand out from a background of @share of the largest code. */
static void
check_overlay (Rig *rig, GstVideoFormat format, double share)
{
  int max_code = (1 << gst_video_format_get_info (format)->depth[0]) - 1;
  g_autoptr (RefPicture) in =
      picture_new_flat (format, 321, 241, share * max_code);

  REF_CODE (in, 0, 80, 120) = 0;
  REF_CODE (in, 0, 240, 120) = max_code;

  g_autoptr (RefPicture) out = rig_process (rig, in);
  g_autoptr (GstStructure) fields = inbox_take_statistics (rig->inbox);
  int at_min = count_changes (in, out, (CfRect){ 60, 100, 40, 40 });
  int at_max = count_changes (in, out, (CfRect){ 220, 100, 40, 40 });
  int in_all = count_changes (in, out, (CfRect){ 0, 0, 321, 241 });

  assert_statistics (rig->line, in, NULL, fields);
  fail_unless (at_min >= 8 && at_max >= 8, "the markers have %d and %d pixels",
      at_min, at_max);
  fail_unless (in_all - at_min - at_max > 100, "there is no readout");
  fail_unless (in_all < 321 * 241 / 8, "%d pixels were drawn on", in_all);
  fail_if (out->stray_bits);
}

GST_START_TEST (test_overlay)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax overlay=true", NULL);

  check_overlay (rig, all_formats[__i__], 0.1);
  check_overlay (rig, all_formats[__i__], 0.9);
}
GST_END_TEST

GST_START_TEST (test_overlay_leaves_its_input_alone)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax overlay=true", NULL);

  for (int i = 0; i < N_SIZES; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (
        FORMAT (NV12), odd_sizes[i].width, odd_sizes[i].height, i);
    g_autoptr (GstBuffer) kept = ref_picture_to_buffer (in);
    g_autoptr (GstBuffer) out =
        rig_convert (rig, &in->info, gst_buffer_copy (kept));
    g_autoptr (RefPicture) after = ref_picture_from_buffer (&in->info, kept);

    assert_statistics (rig->line, in, NULL, statistics_meta (out));
    assert_picture (in, after, 0, "the input");
  }
}
GST_END_TEST

static void
add_tests (TCase *tests)
{
  add_table_test (tests, test_format, all_formats);
  add_table_test (tests, test_setting, settings);
  tcase_add_test (tests, test_telemetry_rows);
  tcase_add_test (tests, test_thin_frames);
  tcase_add_test (tests, test_flat_frames);
  tcase_add_test (tests, test_ties);
  tcase_add_test (tests, test_sums_are_exact);
  add_table_test (tests, test_overlay, all_formats);
  tcase_add_test (tests, test_overlay_leaves_its_input_alone);
}

CHECK_MAIN (add_tests)
