/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These frames lie in their buffers in unusual ways, or do not fit at all. */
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

TEST_EACH (test_every_format_in_any_layout_and_size, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, NULL);

  for (int i = 0; i < N_FORMATS; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (all_formats[i], 37, 11, i);

    check_layouts (rig, in);
    check_odd_sizes (rig->line, all_formats[i], all_formats[i]);
  }
}

TEST_EACH (test_peer_with_video_meta, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (I420), 37, 11, 1);

  rig_take_video_meta (rig);
  check_layouts (rig, in);
}

TEST (test_neutral_element_restores_the_default_layout)
{
  g_autoptr (Rig) rig = rig_new ("cudabox radius=0 ! cudarescale", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 37, 11, 1);

  check_layouts (rig, in);
}

TEST_EACH_IF (test_crop, filter, all_filters, check_have_elements ("videocrop"))
{
  g_autofree char *line =
      g_strconcat ("videocrop left=1 right=1 top=1 bottom=1 ! ", filter,
          " ! cudaminmax", NULL);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 8, 8, 255);

  picture_fill_rect (in, 0, (CfRect){ 1, 1, 6, 6 }, 50);
  rig_take_video_meta (rig);
  gst_harness_add_propose_allocation_meta (
      rig->harness, GST_VIDEO_CROP_META_API_TYPE, NULL);

  g_autoptr (GstBuffer) out = rig_feed (rig, in);
  g_autoptr (RefPicture) picture = rig_read (rig, out);
  assert_modelled (line, in, picture);
  assert_statistics ("cudaminmax", picture, NULL, statistics_meta (out));
}

static void
assert_refused (const char *line, GstBuffer *buffer, const char *cause)
{
  g_autoptr (Rig) rig = rig_new (line, NULL);
  GstVideoInfo info;

  gst_video_info_set_format (&info, FORMAT (GRAY8), 5, 3);
  fail_if (rig_try_push (rig, &info, buffer) == GST_FLOW_OK);
  fail_unless_equals_int (gst_harness_buffers_received (rig->harness), 0);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, cause);
}

TEST_EACH (test_short_buffer, line, all_filters)
{
  GstBuffer *overstated = gst_buffer_new_allocate (NULL, 15, NULL);

  gst_buffer_add_video_meta_full (overstated, GST_VIDEO_FRAME_FLAG_NONE,
      FORMAT (GRAY8), 5, 3, 1, (gsize[4]){ 0 }, (int[4]){ 8 });

  assert_refused (
      line, gst_buffer_new_allocate (NULL, 15, NULL), "too small.*15");
  assert_refused (line, gst_buffer_new (), "too small");
  assert_refused (line, overstated, "too small.*15");
}

TEST_EACH (test_longest_sides, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, NULL);
  g_autoptr (RefPicture) wide = picture_new_noise (FORMAT (NV12), 32768, 2, 1);
  g_autoptr (RefPicture) tall = picture_new_noise (FORMAT (RGB), 1, 32768, 2);

  rig_check (rig, wide);
  rig_check (rig, tall);
}
