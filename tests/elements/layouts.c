/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames that lie in their buffers in unusual ways, or do not fit at all. */
#include "tests/support/rig.h"

static const Layout layouts[] = {
  { 0 },
  { .row_padding = 3, .filler = 0 },
  { .row_padding = 3, .filler = 255 },
  { .lead = 1, .filler = 255 },
  { .lead = 13, .row_padding = 64, .spare_rows = 6, .filler = 0xa5 },
  { .lead = 2, .row_padding = 6, .memory_per_plane = TRUE },
};

static void
check_layouts (Rig *rig, const RefPicture *in)
{
  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++)
    rig_check_buffer (rig, in, picture_to_layout (in, &layouts[i]));
}

GST_START_TEST (test_strides)
{
  g_autoptr (Rig) rig = rig_new (all_filters[__i__], NULL);
  g_autoptr (RefPicture) in = picture_new_codes (FORMAT (GRAY8), 5, 3,
      (int[]){ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 });

  check_layouts (rig, in);
}
GST_END_TEST

GST_START_TEST (test_every_format_in_any_layout)
{
  g_autoptr (Rig) rig = rig_new (all_filters[__i__], NULL);

  for (int i = 0; i < N_FORMATS; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (all_formats[i], 37, 11, i);

    check_layouts (rig, in);
  }
}
GST_END_TEST

GST_START_TEST (test_peer_with_video_meta)
{
  g_autoptr (Rig) rig = rig_new (all_filters[__i__], NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (I420), 37, 11, 1);

  rig_take_video_meta (rig);
  check_layouts (rig, in);
}
GST_END_TEST

GST_START_TEST (test_neutral_element_restores_the_default_layout)
{
  g_autoptr (Rig) rig = rig_new ("cudabox radius=0 ! cudarescale", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 37, 11, 1);

  check_layouts (rig, in);
}
GST_END_TEST

GST_START_TEST (test_padded_surface)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax ! cudabox radius=2 ! cudarescale method=cubic",
          "video/x-raw");
  g_autoptr (Rig) scaling =
      rig_new ("cudarescale", "video/x-raw,width=40,height=30");

  for (int i = 0; i < 4; i++) {
    int odd = i % 2;
    Layout layout = { .spare_rows = 6 - odd, .memory_per_plane = i / 2 };
    g_autoptr (RefPicture) in =
        picture_new_flat (FORMAT (NV12), 16 + odd, 10 + odd, 100);

    rig_check_buffer (rig, in, picture_to_layout (in, &layout));
    rig_check_buffer (scaling, in, picture_to_layout (in, &layout));
  }
}
GST_END_TEST

GST_START_TEST (test_crop)
{
  g_autofree char *line =
      g_strconcat ("videocrop left=1 right=1 top=1 bottom=1 ! ",
          all_filters[__i__], " ! cudaminmax", NULL);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 8, 8, 255);

  for (int i = 0; i < 36; i++)
    REF_CODE (in, 0, 1 + i % 6, 1 + i / 6) = 50;
  rig_take_video_meta (rig);
  gst_harness_add_propose_allocation_meta (
      rig->harness, GST_VIDEO_CROP_META_API_TYPE, NULL);

  g_autoptr (GstBuffer) out = rig_feed (rig, in);
  g_autoptr (RefPicture) picture = rig_read (rig, out);
  assert_modelled (line, in, picture);
  assert_statistics ("cudaminmax", picture, NULL, statistics_meta (out));
}
GST_END_TEST

static void
assert_refused (const char *line, const char *out_caps, int width, int height,
    GstBuffer *buffer, const char *cause)
{
  g_autoptr (Rig) rig = rig_new (line, out_caps);
  GstVideoInfo info;

  fail_unless (
      gst_video_info_set_format (&info, FORMAT (GRAY8), width, height));
  fail_if (rig_try_push (rig, &info, buffer) == GST_FLOW_OK);
  fail_unless_equals_int (gst_harness_buffers_received (rig->harness), 0);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, cause);
}

static GstBuffer *
new_zeros (gsize size)
{
  return gst_buffer_new_wrapped (g_malloc0 (size), size);
}

GST_START_TEST (test_short_buffer)
{
  const char *line = all_filters[__i__];
  GstBuffer *overstated = new_zeros (15);

  gst_buffer_add_video_meta_full (overstated, GST_VIDEO_FRAME_FLAG_NONE,
      FORMAT (GRAY8), 5, 3, 1, (gsize[4]){ 0 }, (int[4]){ 8 });

  assert_refused (line, NULL, 5, 3, new_zeros (15), "too small.*15");
  assert_refused (line, NULL, 5, 3, gst_buffer_new (), "too small");
  assert_refused (line, NULL, 5, 3, overstated, "too small.*15");
}
GST_END_TEST

GST_START_TEST (test_beyond_the_limits)
{
  const char *line = all_filters[__i__];

  assert_refused (line, NULL, 32769, 1, new_zeros (32772), "32768");
  assert_refused (line, NULL, 1, 32769, new_zeros (4 * 32769), "32768");
  assert_refused (line, NULL, 16385, 16384, new_zeros (1), "2\\^28|268435456");
}
GST_END_TEST

GST_START_TEST (test_output_beyond_the_limits)
{
  assert_refused ("cudarescale", "video/x-raw,width=32769,height=4", 4, 4,
      new_zeros (16), "32768");
  assert_refused ("cudarescale", "video/x-raw,width=32768,height=32768", 4, 4,
      new_zeros (16), "2\\^28|268435456");
}
GST_END_TEST

GST_START_TEST (test_longest_sides)
{
  g_autoptr (Rig) rig = rig_new (all_filters[__i__], NULL);
  g_autoptr (RefPicture) wide = picture_new_noise (FORMAT (NV12), 32768, 2, 1);
  g_autoptr (RefPicture) tall = picture_new_noise (FORMAT (RGB), 1, 32768, 2);

  rig_check (rig, wide);
  rig_check (rig, tall);
}
GST_END_TEST

static void
add_tests (TCase *tests)
{
  add_table_test (tests, test_strides, all_filters);
  add_table_test (tests, test_every_format_in_any_layout, all_filters);
  add_table_test (tests, test_peer_with_video_meta, all_filters);
  tcase_add_test (tests, test_neutral_element_restores_the_default_layout);
  tcase_add_test (tests, test_padded_surface);
  if (check_have_elements ("videocrop"))
    add_table_test (tests, test_crop, all_filters);
  add_table_test (tests, test_short_buffer, all_filters);
  add_table_test (tests, test_beyond_the_limits, all_filters);
  tcase_add_test (tests, test_output_beyond_the_limits);
  add_table_test (tests, test_longest_sides, all_filters);
}

CHECK_MAIN (add_tests)
