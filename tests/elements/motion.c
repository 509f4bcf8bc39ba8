/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"
#include "tests/reference/motion.h"
#include "tests/support/rig.h"

#define META "GstCudaMotionMeta"
#define ROI_META GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE
#define WIDTH 256
#define HEIGHT 160

static const CfRect nothing, square = { 96, 64, 32, 32 };

/* A dim scene, and in it a white @thing. */
static RefPicture *
draw (GstVideoFormat format, CfRect thing)
{
  RefPicture *picture = picture_new_flat (format, WIDTH, HEIGHT, 0);
  int colors = GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1;
  int white = ref_picture_white (picture);

  for (int i = 0; i < colors * WIDTH * HEIGHT; i++) {
    int x = i % WIDTH, y = i / WIDTH % HEIGHT;
    gboolean is_thing = x >= thing.x && x < thing.x + thing.width &&
        y >= thing.y && y < thing.y + thing.height;

    REF_CODE (picture, i / WIDTH / HEIGHT, x, y) =
        is_thing ? white : white * (50 + (x / 24 + y / 20) % 3 * 30) / 255;
  }
  return picture;
}

static GstStructure *
watch_picture (Rig *rig, const RefPicture *picture)
{
  gst_buffer_unref (rig_feed (rig, picture));

  GstStructure *fields = inbox_take_named (rig->inbox, "cudamotion");
  fail_unless (fields, "%s posted nothing", rig->line);
  return fields;
}

static GstStructure *
watch (Rig *rig, CfRect thing)
{
  g_autoptr (RefPicture) picture = draw (FORMAT (GRAY8), thing);

  return watch_picture (rig, picture);
}

static int
count (Rig *rig, CfRect thing)
{
  g_autoptr (GstStructure) fields = watch (rig, thing);

  return int_field (fields, "count");
}

static void
assert_has (const GstStructure *fields, const char *text)
{
  g_autoptr (GstStructure) expected = gst_structure_from_string (text, NULL);
  g_autofree char *actual = gst_structure_to_string (fields);

  fail_unless (gst_structure_is_subset (fields, expected), "%s", actual);
}

TEST_EACH (test_format, format, all_formats)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) empty = draw (format, nothing);
  g_autoptr (RefPicture) visited = draw (format, square);
  g_autoptr (GstStructure) first = watch_picture (rig, empty);
  g_autoptr (GstStructure) second = watch_picture (rig, visited);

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

  assert_has (
      gst_custom_meta_get_structure (gst_buffer_get_custom_meta (out, META)),
      META ",count=1,width=256");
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
  g_autoptr (RefWatcher) reference = ref_motion_new (WIDTH, HEIGHT);
  CfArea frame = { { 0, 0, WIDTH, HEIGHT }, WIDTH * HEIGHT, &frame.bounds, 1 };
  CfMotionParams params = { 20, 0, 10000, 100, .areas = &frame, .n_areas = 1 };

  for (int i = 0; i < 6; i++) {
    g_autoptr (RefPicture) in =
        draw (format, (CfRect){ 9 * i - 30, 50, 30, 41 });
    g_autoptr (RefPicture) out = rig_process (rig, in);

    g_free (ref_motion (reference, in, &params));
    g_autoptr (RefPicture) expected =
        ref_motion_mask (reference, in, ref_gray_format (format));
    assert_picture (expected, out, 0, "the mask");
    assert_equals_int (REF_CODE (out, 0, 4, 70) > 0, i > 0 && i < 5);
  }
}

TEST (test_threshold_and_min_area)
{
  static const struct {
    const char *line;
    int count;
  } rows[] = { { "cudamotion threshold=130", 1 },
    { "cudamotion threshold=210", 0 }, { "cudamotion min-area=1024", 1 },
    { "cudamotion min-area=1025", 0 } };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++) {
    g_autoptr (Rig) rig = rig_new (rows[i].line, NULL);

    count (rig, nothing);
    assert_equals_int (count (rig, square), rows[i].count);
  }
}

TEST (test_a_thing_of_the_same_brightness_is_seen_by_its_color)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) picture = draw (FORMAT (NV12), nothing);

  gst_structure_free (watch_picture (rig, picture));
  for (int i = 0; i < 16 * 16; i++)
    REF_CODE (picture, 2, 48 + i % 16, 32 + i / 16) = 170;

  g_autoptr (GstStructure) fields = watch_picture (rig, picture);
  assert_has (item_of (fields, "blobs", 0), "blob,x=96,y=64,area=1024");
}

/* It takes as long with one frame in five as with all. */
TEST_EACH (test_a_parked_thing_becomes_background, step, ((int[]){ 1, 5 }))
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

TEST (test_what_was_there_at_first_leaves_no_ghost)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  CfRect thing = { 16, 64, 32, 32 };

  for (int i = 0; i < 20; i++, thing.x += 8) {
    g_autoptr (GstStructure) fields = watch (rig, thing);

    if (i < 10)
      continue;
    assert_has (fields, "cudamotion,count=1");
    assert_equals_int (int_field (item_of (fields, "blobs", 0), "x"), thing.x);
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

  g_autoptr (GstStructure) fields = watch_picture (rig, empty);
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
  g_autoptr (GstStructure) covered = watch_picture (rig, cover);
  g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");
  g_autoptr (GstStructure) learnt = watch_picture (rig, cover);
  g_autoptr (GstStructure) uncovered = watch (rig, nothing);
  assert_has (covered, "cudamotion,count=0,scene-change=true");
  assert_has (alarm, "cudaalarm,name=tamper,active=true");
  assert_has (learnt, "cudamotion,count=0,scene-change=false");
  assert_has (uncovered, "cudamotion,count=0,scene-change=true");
  assert_equals_int (count (rig, square), 1);

  g_object_set (rig->first, "alarms", "dark,field=mean,below=9", NULL);
  assert_equals_int (
      rig_try_push (rig, &cover->info, ref_picture_to_buffer (cover)),
      GST_FLOW_ERROR);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, "measures no \"mean\"");
}
