/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"
#include "tests/support/rig.h"

#define META "GstCudaMotionMeta"
#define WIDTH 256
#define HEIGHT 160

static const CfRect nothing, square = { 96, 64, 32, 32 };

/* Draws a white @object in a dim scene. */
static RefPicture *
draw (GstVideoFormat format, CfRect object)
{
  RefPicture *picture = picture_new_flat (format, WIDTH, HEIGHT, 0);
  int colors = GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1;
  int white = ref_picture_white (picture);

  for (int i = 0; i < colors * WIDTH * HEIGHT; i++) {
    int x = i % WIDTH, y = i / WIDTH % HEIGHT;

    REF_SAMPLE (picture, i / WIDTH / HEIGHT, x, y) =
        white * (50 + (x / 24 + y / 20) % 3 * 30) / 255;
  }
  for (int c = 0; c < colors; c++)
    picture_fill_rect (picture, c, object, white);
  return picture;
}

static GstStructure *
watch (Rig *rig, CfRect object)
{
  g_autoptr (RefPicture) picture = draw (FORMAT (GRAY8), object);

  return rig_measure (rig, picture);
}

static int
count (Rig *rig, CfRect object)
{
  g_autoptr (GstStructure) fields = watch (rig, object);

  return int_field (fields, "count");
}

TEST_EACH (test_format, format, all_formats)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) empty = draw (format, nothing);
  g_autoptr (RefPicture) visited = draw (format, square);
  g_autoptr (GstStructure) first = rig_measure (rig, empty);
  g_autoptr (GstStructure) second = rig_measure (rig, visited);

  assert_has (
      first, "cudamotion,count=0,moving-fraction=0.0,scene-change=false");
  assert_has (
      second, "cudamotion,count=1,moving-fraction=0.025,scene-change=false");
  assert_has (item_of (second, "blobs", 0),
      "blob,x=96,y=64,width=32,height=32,area=1024,center-x=111.5,"
      "center-y=79.5");
}

TEST (test_metas)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) visited = draw (FORMAT (GRAY8), square);

  count (rig, nothing);
  g_autoptr (GstBuffer) out = rig_feed (rig, visited);
  const GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta_id (out, 0);

  assert_has (meta_fields (out, META), META ",count=1,width=256");
  assert_equals_int (gst_buffer_get_n_meta (out, ROI_META), 1);
  assert_equals_string (g_quark_to_string (region->roi_type), "motion");
  fail_unless (region->x == 96 && region->y == 64 && region->w == 32);
}

/* Every frame has a mask, whether or not it is reported. */
TEST_EACH (test_mask, format,
    ((GstVideoFormat[]){ FORMAT (NV12), FORMAT (RGBA), FORMAT (P010_10LE) }))
{
  g_autoptr (Rig) rig =
      rig_new ("cudamotion output=mask interval=250000000", NULL);

  for (int i = 0; i < 6; i++) {
    CfRect object = { 12 * i - 32, 48, 32, 40 };
    g_autoptr (RefPicture) in = draw (format, object);
    g_autoptr (RefPicture) out = rig_process (rig, in);
    g_autoptr (RefPicture) expected = ref_picture_copy (out);

    assert_equals_int (
        GST_VIDEO_INFO_FORMAT (&out->info), ref_gray_format (format));
    ref_picture_fill_component (expected, 0, 0);
    picture_fill_rect (expected, 0, object, ref_picture_white (out));
    assert_picture (expected, out, 0, "the mask");
  }
}

static const struct {
  const char *line;
  int count;
} limits[] = { { "cudamotion threshold=130", 1 },
  { "cudamotion threshold=210", 0 }, { "cudamotion min-area=1024", 1 },
  { "cudamotion min-area=1025", 0 } };

TEST_EACH (test_threshold_and_min_area, limit, limits)
{
  g_autoptr (Rig) rig = rig_new (limit.line, NULL);

  count (rig, nothing);
  assert_equals_int (count (rig, square), limit.count);
}

TEST (test_an_object_of_the_same_brightness_is_seen_by_its_color)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) picture = draw (FORMAT (NV12), nothing);

  gst_structure_free (rig_measure (rig, picture));
  picture_fill_rect (picture, 2, (CfRect){ 48, 32, 16, 16 }, 170);

  g_autoptr (GstStructure) fields = rig_measure (rig, picture);
  assert_has (item_of (fields, "blobs", 0), "blob,x=96,y=64,area=1024");
}

/* The time is the same with one frame in five as with every frame. */
TEST_EACH (test_a_parked_object_becomes_background, step, ((int[]){ 1, 5 }))
{
  g_autoptr (Rig) rig = rig_new ("cudamotion history=2", NULL);

  count (rig, nothing);
  rig->n_frames += 60;
  count (rig, nothing);
  for (int tenths = 0; tenths <= 30; tenths += step) {
    int found = count (rig, square);

    fail_unless (found == (tenths <= 20), "%d after %d tenths", found, tenths);
    rig->n_frames += step - 1;
  }
}

TEST (test_an_object_in_the_first_frame_leaves_no_ghost)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  CfRect object = { 16, 64, 32, 32 };

  for (int i = 0; i < 20; i++, object.x += 8) {
    g_autoptr (GstStructure) fields = watch (rig, object);

    if (i < 10)
      continue;
    assert_has (fields, "cudamotion,count=1");
    assert_equals_int (int_field (item_of (fields, "blobs", 0), "x"), object.x);
  }
}

TEST (test_history_ends_with_a_flush_or_new_caps)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) empty = draw (FORMAT (I420), nothing);

  count (rig, nothing);
  assert_equals_int (count (rig, square), 1);
  rig_flush (rig);
  assert_equals_int (count (rig, square), 0);

  g_autoptr (GstStructure) fields = rig_measure (rig, empty);
  assert_has (fields, "cudamotion,count=0,scene-change=false");
}

TEST (test_zones)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);

  g_object_set (rig->first, "zones",
      "left,width=111,height=160; dot,x=101,y=70,width=1,height=1;"
      "right,x=111,y=64,width=34,height=32; outside,x=900,width=5,height=5",
      NULL);
  count (rig, nothing);
  g_autoptr (GstStructure) fields = watch (rig, square);
  assert_equals_float (
      double_field (item_of (fields, "zones", 0), "moving-fraction"),
      15.0 * 32 / (111 * 160));
  assert_has (item_of (fields, "zones", 1), "dot,count=0,moving-fraction=1.0");
  assert_has (
      item_of (fields, "zones", 2), "right,count=1,moving-fraction=0.5");
  assert_has (item_of (fields, "zones", 3), "outside,moving-fraction=0.0");
  inbox_take_one (
      rig->inbox, GST_MESSAGE_WARNING, "\"outside\" holds no pixel");

  g_object_set (rig->first, "zones",
      "tree,x=90,y=60,width=40,height=40,ignore=true", NULL);
  g_autoptr (GstStructure) ignored = watch (rig, square);
  assert_has (ignored, "cudamotion,count=0,moving-fraction=0.0");
}

TEST (test_a_cover_is_a_scene_change_and_raises_an_alarm)
{
  g_autoptr (Rig) rig =
      rig_new ("cudamotion alarms=tamper,field=scene-change,above=0", NULL);
  g_autoptr (RefPicture) cover =
      picture_new_flat (FORMAT (GRAY8), WIDTH, HEIGHT, 80);

  count (rig, nothing);
  g_autoptr (GstStructure) covered = rig_measure (rig, cover);
  g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");
  g_autoptr (GstStructure) learnt = rig_measure (rig, cover);
  g_autoptr (GstStructure) uncovered = watch (rig, nothing);
  assert_has (covered, "cudamotion,count=0,scene-change=true");
  assert_has (alarm, "cudaalarm,name=tamper,active=true");
  assert_has (learnt, "cudamotion,count=0,scene-change=false");
  assert_has (uncovered, "cudamotion,count=0,scene-change=true");
  assert_equals_int (count (rig, square), 1);
}

/* If the stray time were believed, the square would become background, and the
 * place that it leaves would seem to move too. */
TEST (test_one_stray_timestamp_changes_nothing)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);

  for (int i = 0; i < 30; i++) {
    g_autoptr (RefPicture) in = draw (
        FORMAT (GRAY8), i < 5 ? nothing : (CfRect){ 8 * i - 30, 64, 32, 32 });

    gst_buffer_unref (rig_feed_at (rig, in,
        i == 12 ? 3600 * GST_SECOND : i * FRAME_DURATION, FRAME_DURATION));
    g_autoptr (GstStructure) fields =
        inbox_take_named (rig->inbox, "cudamotion");
    assert_equals_int (int_field (fields, "count"), i >= 5);
    if (i >= 5)
      assert_equals_int (
          int_field (item_of (fields, "blobs", 0), "x") / 8, (8 * i - 30) / 8);
  }
}

TEST (test_a_real_gap_counts)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion history=2", NULL);

  count (rig, nothing);
  assert_equals_int (count (rig, square), 1);
  rig->n_frames += 600;
  for (int i = 0; i < 2; i++)
    count (rig, square);
  assert_equals_int (count (rig, square), 0);
}
