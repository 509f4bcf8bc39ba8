/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check what cudaminmax finds in a frame, and what it draws. */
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

TEST_EACH (test_setting, setting, settings)
{
  check_format_kinds (setting, NULL);
}

TEST (test_ties)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 1920, 1080, 9);

  REF_SAMPLE (in, 0, 1900, 3) = REF_SAMPLE (in, 0, 2, 900) = 250;

  g_autoptr (GstBuffer) frame = ref_picture_to_buffer (in);
  for (int i = 0; i < 1000; i++) {
    g_autoptr (GstBuffer) out =
        rig_convert (rig, &in->info, gst_buffer_copy (frame));

    assert_equals_int (int_field (statistics_meta (out), "max-x"), 1900);
    assert_equals_int (int_field (statistics_meta (out), "max-y"), 3);
  }
}

/* Sums in single or even double precision would lose the one odd sample. */
TEST (test_sums_are_exact)
{
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (GRAY16_LE), 1920, 1080, 65535);

  REF_SAMPLE (in, 0, 1000, 1000) = 65534;
  check_line ("cudaminmax", in, NULL);
}

/* The suite of cudaoverlay checks where the markers and the panel are. */
TEST_EACH (test_overlay_is_drawn_on_a_copy, format, all_formats)
{
  static const Size sizes[] = { { 1, 1 }, { 6, 35 }, { 321, 241 } };
  g_autoptr (Rig) rig = rig_new ("cudaminmax overlay=true", NULL);
  g_autoptr (Rig) model = rig_new ("cudaminmax ! cudaoverlay", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (RefPicture) in =
        picture_new_noise (format, sizes[i].width, sizes[i].height, i);
    g_autoptr (GstBuffer) kept = ref_picture_to_buffer (in);
    g_autoptr (GstBuffer) out =
        rig_convert (rig, &in->info, gst_buffer_copy (kept));
    g_autoptr (GstBuffer) drawn = rig_feed (model, in);
    g_autoptr (RefPicture) expected = rig_read (model, drawn),
                           actual = rig_read (rig, out);
    g_autoptr (RefPicture) after = ref_picture_from_buffer (&in->info, kept);

    assert_statistics (rig->line, in, NULL, statistics_meta (out));
    assert_picture (expected, actual, 0, "the overlay");
    assert_picture (in, after, 0, "the input");
  }
}
