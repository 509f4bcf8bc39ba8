/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check when cudaminmax reports, by message and by meta. */
#include "tests/support/rig.h"

static RefPicture *
new_frame (guint32 seed)
{
  return picture_new_noise (FORMAT (NV12), 40, 26, seed);
}

TEST (test_meta_equals_message)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax dark-threshold=50 difference=true", NULL);

  for (int i = 0; i < 2; i++) {
    g_autoptr (RefPicture) in = new_frame (i);
    g_autoptr (GstBuffer) out = rig_feed (rig, in);
    g_autoptr (GstStructure) message = inbox_take_statistics (rig->inbox);
    g_autoptr (GstStructure) meta = gst_structure_copy (statistics_meta (out));

    fail_unless (message && gst_structure_has_field (meta, "transform"));
    gst_structure_remove_field (meta, "transform");
    fail_unless_equals_int (gst_structure_n_fields (message), 19 + i);
    gst_structure_set_name (message, gst_structure_get_name (meta));
    fail_unless (gst_structure_is_equal (message, meta));
  }
}

TEST (test_times)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = new_frame (1);
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 2 * GST_SECOND;
  segment.time = 30 * GST_SECOND;
  segment.base = 400 * GST_SECOND;
  rig_set_input (rig, &in->info, NULL);
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  rig->n_frames = 3 * GST_SECOND / FRAME_DURATION;

  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  assert_equals_uint64 (time_field (fields, "timestamp"), 3 * GST_SECOND);
  assert_equals_uint64 (time_field (fields, "stream-time"), 31 * GST_SECOND);
  assert_equals_uint64 (time_field (fields, "running-time"), 401 * GST_SECOND);
  assert_equals_uint64 (time_field (fields, "duration"), FRAME_DURATION);
}

TEST (test_reports_switch_off)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = new_frame (1);

  for (int i = 0; i < 4; i++) {
    gboolean post = i % 2, attach = i / 2;

    g_object_set (
        rig->first, "post-messages", post, "attach-meta", attach, NULL);

    g_autoptr (GstBuffer) out = rig_feed (rig, in);
    g_autoptr (GstStructure) message = inbox_take_statistics (rig->inbox);
    fail_unless_equals_int (message != NULL, post);
    fail_unless_equals_int (statistics_meta (out) != NULL, attach);
  }
}

TEST (test_the_meta_is_the_last_elements)
{
  g_autoptr (Rig) rig = rig_new (
      "cudaminmax dark-threshold=9 ! cudabox radius=2 ! cudaminmax", NULL);
  g_autoptr (RefPicture) in = new_frame (1);
  g_autoptr (GstBuffer) out = rig_feed (rig, in);
  g_autoptr (RefPicture) blurred = rig_read (rig, out);
  const GstMetaInfo *info = gst_meta_get_info ("GstCudaMinMaxMeta");

  assert_modelled (rig->line, in, blurred);
  assert_statistics ("cudaminmax", blurred, NULL, statistics_meta (out));
  fail_unless_equals_int (gst_buffer_get_n_meta (out, info->api), 1);
}

TEST (test_two_of_a_kind_keep_their_own_results)
{
  g_autoptr (Rig) rig = rig_new (
      "cudaminmax name=raw ! cudabox radius=2 ! cudaminmax name=smooth "
      "interval=200000000 ! cudarescale video-direction=horiz",
      NULL);
  g_autoptr (RefPicture) in = new_frame (1);

  for (int i = 0; i < 4; i++) {
    g_autoptr (GstBuffer) out = rig_feed (rig, in);
    const GstStructure *last = statistics_meta (out);
    const GstStructure *raw = gst_value_get_structure (gst_structure_get_value (
        meta_fields (out, "GstCudaEarlierMeta"), "raw"));

    assert_statistics ("cudaminmax", in, NULL, raw);
    assert_equals_float (g_value_get_double (gst_value_array_get_value (
                             gst_structure_get_value (raw, "transform"), 0)),
        -1);
    assert_equals_int (last != NULL, i % 2 == 0);
    if (last)
      assert_equals_string (
          gst_structure_get_string (last, "source"), "smooth");
  }
}

#define SMALL_GRAY "video/x-raw,format=GRAY8,width=20,height=13"

static const struct {
  const char *line, *out_caps;
} converters[] = {
  { "cudaminmax ! cudasobel ! cudarescale", SMALL_GRAY },
  { "cudaminmax ! videoconvert ! videoscale", SMALL_GRAY },
  /* What later elements paint does not reach the results. */
  { "cudaminmax histogram-bins=64 sharpness=true ! cudasobel output=overlay ! "
    "cudaoverlay",
      "video/x-raw,format=BGRx" },
};

TEST_EACH_IF (test_meta_survives_conversion, row, converters,
    check_have_elements ("videoconvert videoscale"))
{
  g_autoptr (Rig) rig = rig_new (row.line, row.out_caps);
  g_autoptr (RefPicture) in = new_frame (1);
  g_autoptr (GstBuffer) out = rig_feed (rig, in);
  g_autoptr (GstStructure) message = inbox_take_statistics (rig->inbox);
  const gchar *const *tags =
      gst_meta_api_type_get_tags (gst_meta_get_info ("GstCudaMinMaxMeta")->api);

  assert_statistics (row.line, in, NULL, message);
  assert_statistics (row.line, in, NULL, statistics_meta (out));
  fail_unless (g_strv_equal (tags, (const char *[]){ "video", NULL }));
}

TEST (test_frame_is_not_copied)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = new_frame (1);
  g_autoptr (GstBuffer) kept = ref_picture_to_buffer (in);
  GstMapInfo before, after;

  rig_set_input (rig, &in->info, NULL);
  gst_harness_push (rig->harness, gst_buffer_ref (kept));

  g_autoptr (GstBuffer) out = rig_pull (rig);
  fail_unless (gst_buffer_map (kept, &before, GST_MAP_READ));
  fail_unless (gst_buffer_map (out, &after, GST_MAP_READ));
  fail_unless_equals_pointer (after.data, before.data);
  gst_buffer_unmap (out, &after);
  gst_buffer_unmap (kept, &before);

  assert_statistics (rig->line, in, NULL, statistics_meta (out));
  fail_if (statistics_meta (kept), "a shared buffer was changed");
}

/* Each character of @pattern is a frame, and 'M' is one that is measured. */
static void
assert_measured (Rig *rig, const char *pattern)
{
  for (const char *frame = pattern; *frame; frame++) {
    g_autoptr (RefPicture) in = new_frame (rig->n_frames);
    g_autoptr (GstBuffer) out = rig_feed (rig, in);
    g_autoptr (RefPicture) picture = rig_read (rig, out);
    g_autoptr (GstStructure) fields = inbox_take_statistics (rig->inbox);

    assert_picture (in, picture, 0, rig->line);
    fail_unless ((fields != NULL) == (*frame == 'M'), "frame %td of %s",
        frame - pattern, pattern);
    fail_unless_equals_int (statistics_meta (out) != NULL, *frame == 'M');
    if (fields)
      assert_statistics (rig->line, in, NULL, fields);
  }
}

TEST (test_zones_change_between_the_measurements_of_an_overlay)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax overlay=true interval=10000000000", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 320, 240, 1);
  g_autoptr (RefPicture) before = rig_process (rig, in);

  g_object_set (rig->first, "zones",
      "a,width=9,height=9; b,width=100%,height=100%,ignore=true", NULL);
  g_autoptr (RefPicture) after = rig_process (rig, in);
  assert_picture (before, after, 0, "the last readout");
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "\"a\" holds no pixel");
}

TEST (test_a_shared_frame_without_results_is_left_alone)
{
  g_autoptr (Rig) painter = rig_new ("cudarescale palette=inferno", NULL);
  g_autoptr (Rig) rig = rig_new ("cudaminmax roi-x=100", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 16, 8, 1);
  g_autoptr (GstBuffer) painted = rig_feed (painter, in);
  GstVideoInfo info = rig_out_info (painter);

  rig_set_input (rig, &info, NULL);
  g_autoptr (GstBuffer) out =
      gst_harness_push_and_pull (rig->harness, gst_buffer_ref (painted));
  fail_unless (out == painted);
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "outside the 16x8 frame");
}

TEST (test_interval)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax interval=300000000", NULL);

  assert_measured (rig, "M..M..M.");

  rig_flush (rig);
  rig->n_frames = 0;
  assert_measured (rig, "M..M");

  /* After a hole in the stream, there is no burst to catch up. */
  rig->n_frames = 30;
  assert_measured (rig, "M..M");

  rig_set (rig, "interval=0");
  assert_measured (rig, "MMM");
}

TEST (test_empty_region_warns_once)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax roi-x=40 roi-width=100", NULL);
  g_autoptr (RefPicture) wider = picture_new_noise (FORMAT (NV12), 64, 48, 1);

  rig_check (rig, wider);
  assert_measured (rig, "...");
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "region");

  rig_set (rig, "roi-x=39");
  assert_measured (rig, "M");
  rig_check (rig, wider);
}

TEST_EACH (test_difference, format, all_formats)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax difference=true", NULL);
  g_autoptr (RefPicture) a = picture_new_noise (format, 45, 19, 1);
  g_autoptr (RefPicture) b = picture_new_noise (format, 45, 19, 2);

  rig_check_results (rig, a, NULL);
  rig_check_results (rig, b, a);
  rig_check_results (rig, b, b);

  rig_set (rig, "channels=all roi-x=3 roi-y=5 roi-height=9");
  rig_check_results (rig, a, NULL);
  rig_check_results (rig, b, a);

  rig_flush (rig);
  rig_check_results (rig, a, NULL);
  rig_set (rig, "roi-x=2 roi-width=42");
  rig_check_results (rig, b, NULL);

  rig_set (rig, "difference=false");
  rig_check_results (rig, b, NULL);
  rig_set (rig, "difference=true");
  rig_check_results (rig, a, NULL);
  rig_check_results (rig, b, a);

  /* The region stays the same, but not the caps. */
  g_autoptr (RefPicture) wider = picture_new_noise (format, 47, 19, 3);
  rig_check_results (rig, wider, NULL);
}

TEST (test_difference_is_from_the_last_measured_frame)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax difference=true interval=200000000", NULL);
  g_autoptr (RefPicture) a = new_frame (1);
  g_autoptr (RefPicture) b = new_frame (2);

  rig_check_results (rig, a, NULL);
  assert_measured (rig, ".");
  /* What the overlay draws is no change in the scene. */
  rig_set (rig, "overlay=true interval=0");
  rig_check_results (rig, b, a);
  rig_check_results (rig, b, b);
}
