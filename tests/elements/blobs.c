/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/common.h"
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

#include <math.h>

#define META "GstCudaBlobsMeta"

/* Draws a square, a U, a bar of the square's area, and two pixels that touch at
 * a corner. */
static RefPicture *
draw_figures (void)
{
  static const char rows[][13] = {
    "......#..#..",
    ".##...#..#.#",
    ".##...####..",
    "...........#",
    "####......#.",
  };
  RefPicture *picture = picture_new_flat (FORMAT (GRAY8), 12, 5, 127);

  for (int i = 0; i < 12 * 5; i++)
    REF_SAMPLE (picture, 0, i % 12, i / 12) += rows[i / 12][i % 12] == '#';
  return picture;
}

TEST (test_known_answer)
{
  g_autoptr (Rig) rig = rig_new ("cudablobs min-area=2", NULL);
  g_autoptr (RefPicture) figures = draw_figures ();
  g_autoptr (GstStructure) fields = rig_measure (rig, figures);

  assert_equals_int (int_field (fields, "count"), 4);
  assert_has (item_of (fields, "blobs", 0),
      "blob,x=6,y=0,width=4,height=3,area=8,center-x=7.5,center-y=1.25");
  assert_has (item_of (fields, "blobs", 1),
      "blob,x=1,y=1,width=2,height=2,area=4,center-x=1.5,center-y=1.5");
  assert_has (item_of (fields, "blobs", 2),
      "blob,x=0,y=4,width=4,height=1,area=4,center-x=1.5,center-y=4.0");
  assert_has (item_of (fields, "blobs", 3),
      "blob,x=10,y=3,width=2,height=2,area=2,center-x=10.5,center-y=3.5");
}

TEST_EACH (test_format, format, all_formats)
{
  g_autoptr (Rig) rig = rig_new ("cudablobs threshold=0.625", NULL);
  g_autoptr (RefPicture) pixel = picture_new_noise (format, 1, 1, 1);
  g_autoptr (RefPicture) noise = picture_new_noise (format, 131, 67, 2);

  rig_check_results (rig, pixel, NULL);
  rig_check_results (rig, noise, NULL);
}

TEST (test_settings_change_while_playing)
{
  static const char *const changes[] = { "connectivity=4", "invert=true",
    "min-area=3", "max-area=9", "max-blobs=0", "max-blobs=1048576",
    "max-area=3", "max-area=0 threshold=0", "threshold=1" };
  g_autoptr (Rig) rig = rig_new ("cudablobs", NULL);
  g_autoptr (RefPicture) noise = picture_new_noise (FORMAT (NV12), 200, 90, 1);

  rig_check_results (rig, noise, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++) {
    rig_set (rig, changes[i]);
    rig_check_results (rig, noise, NULL);
  }
}

TEST (test_metas)
{
  g_autoptr (Rig) rig = rig_new ("cudablobs max-blobs=3", NULL);
  g_autoptr (RefPicture) figures = draw_figures ();
  g_autoptr (GstBuffer) out = rig_feed (rig, figures);
  const GstStructure *fields = meta_fields (out, META);

  assert_statistics (rig->line, figures, NULL, fields);
  assert_equals_int (length_of (fields, "transform"), 6);
  assert_equals_int (gst_buffer_get_n_meta (out, ROI_META), 3);
  for (int i = 0; i < 3; i++) {
    const GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta_id (out, i);
    g_autofree char *box = g_strdup_printf ("%s,x=%u,y=%u,width=%u,height=%u",
        g_quark_to_string (region->roi_type), region->x, region->y, region->w,
        region->h);

    assert_has (item_of (fields, "blobs", i), box);
  }

  rig_set (rig, "attach-meta=false");
  g_autoptr (GstBuffer) bare = rig_feed (rig, figures);
  fail_if (gst_buffer_get_custom_meta (bare, META));
  fail_if (gst_buffer_get_meta (bare, ROI_META));
}

static gboolean
keep_public_meta (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if ((*meta)->info != gst_meta_get_info (META))
    *meta = NULL;
  return TRUE;
}

/* Messages and metas share their lists, so each must keep its list alive. */
TEST (test_lists_outlive_their_makers)
{
  static const char largest[] = "blob,x=6,y=0,width=4,height=3,area=8";
  Rig *rig = rig_new ("cudablobs", NULL);
  g_autoptr (RefPicture) figures = draw_figures ();
  g_autoptr (RefPicture) white = picture_new_flat (FORMAT (GRAY8), 12, 5, 255);
  g_autoptr (GstBuffer) merged = gst_buffer_new ();
  g_autoptr (GstBus) bus = gst_bus_new ();

  gst_element_set_bus (rig->first, bus);
  for (int i = 0; i < 2; i++) {
    g_autoptr (GstBuffer) out = rig_feed (rig, i ? white : figures);

    gst_buffer_copy_into (merged, out, GST_BUFFER_COPY_META, 0, -1);
  }
  gst_buffer_foreach_meta (merged, keep_public_meta, NULL);
  GstMessage *first = gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT);
  g_autoptr (GstMessage) second =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT);
  rig_free (rig);
  gst_bus_set_flushing (bus, TRUE);

  assert_has (item_of (gst_message_get_structure (first), "blobs", 0), largest);
  g_autoptr (GstMessage) copy = gst_message_copy (first);
  gst_message_unref (first);
  assert_has (item_of (meta_fields (merged, META), "blobs", 0), largest);
  gst_clear_buffer (&merged);
  assert_has (item_of (gst_message_get_structure (copy), "blobs", 0), largest);
  assert_has (item_of (gst_message_get_structure (second), "blobs", 0),
      "blob,width=12,height=5,area=60");
}

TEST (test_zones_count_centres_and_ignored_pixels_cut_blobs)
{
  g_autoptr (Rig) rig = rig_new ("cudablobs max-blobs=1", NULL);
  g_autoptr (RefPicture) figures = draw_figures ();

  g_object_set (rig->first, "zones",
      "left,width=5,height=9; in-the-u,x=8,y=1,width=1,height=1;"
      "arm,x=6,width=1,height=3; outside,x=50,width=5,height=5",
      NULL);
  g_autoptr (GstStructure) fields = rig_measure (rig, figures);
  for (int i = 0; i < 4; i++)
    assert_equals_int (int_field (item_of (fields, "zones", i), "count"),
        ((int[]){ 2, 1, 0, 0 })[i]);
  inbox_take_one (
      rig->inbox, GST_MESSAGE_WARNING, "\"outside\" holds no pixel");

  g_object_set (rig->first, "zones",
      "cut,x=7,width=1,height=9,ignore=true; arm,x=6,width=1,height=3", NULL);
  g_autoptr (GstStructure) cut = rig_measure (rig, figures);
  assert_equals_int (int_field (cut, "count"), 6);
  assert_equals_int (int_field (item_of (cut, "zones", 0), "count"), 1);
  assert_has (
      item_of (cut, "blobs", 0), "blob,x=8,y=0,width=2,height=3,area=4");
}

/* Each white pixel is a blob. */
TEST (test_polygons_count_blobs_that_are_not_listed)
{
  static const int star[] = { 150, -9, 240, 140, 3, 40, 310, 50, 60, 125 };
  static const int hole[] = { 100, 20, 190, 60, 120, 110 };
  g_autoptr (Rig) rig = rig_new ("cudablobs connectivity=4", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 300, 130, 0);
  int in_frame = 0, in_star = 0;

  scene_draw_pixel_checkerboard (in);
  for (int y = 0; y < 130; y++) {
    for (int x = y % 2; x < 300; x += 2) {
      gboolean counts = !ref_polygon_holds (hole, 3, x, y);

      in_frame += counts;
      in_star += counts && ref_polygon_holds (star, 5, x, y);
    }
  }
  g_object_set (rig->first, "zones",
      "star,points=<150,-9,240,140,3,40,310,50,60,125>;"
      "hole,points=<100,20,190,60,120,110>,ignore=true",
      NULL);

  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  assert_equals_int (int_field (fields, "count"), in_frame);
  assert_equals_int (
      int_field (item_of (fields, "zones", 0), "count"), in_star);
  assert_equals_int (length_of (fields, "blobs"), 256);
  assert_has (item_of (fields, "blobs", 255), "blob,x=211,y=1");
}

TEST (test_alarms_watch_counts)
{
  g_autoptr (Rig) rig = rig_new ("cudablobs zones=left,width=5,height=9 "
                                 "alarms=jam,zone=left,field=count,above=1",
      NULL);
  g_autoptr (RefPicture) figures = draw_figures ();

  gst_buffer_unref (rig_feed (rig, figures));
  g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");
  assert_equals_float (double_field (alarm, "value"), 2);
}

TEST (test_boxes_stay_up_between_measured_frames)
{
  g_autoptr (Rig) rig = rig_new (
      "cudablobs interval=1000000000 ! cudarescale video-direction=90r "
      "crop-left=10 ! cudaoverlay show=regions",
      NULL);
  g_autoptr (RefPicture) in =
      scene_new (FORMAT (RGB), 320, 240, scene_draw_parts);
  g_autoptr (RefPicture) measured = rig_process (rig, in);
  g_autoptr (GstBuffer) buffer = rig_feed (rig, in);
  g_autoptr (RefPicture) between = rig_read (rig, buffer);
  assert_picture (measured, between, 0, "the frame between");
  assert_equals_int (
      ((GstVideoRegionOfInterestMeta *) gst_buffer_get_meta (buffer, ROI_META))
          ->parent_id,
      -1);
  /* The scene is gray, and boxes are not. */
  fail_unless (
      memcmp (between->component[0].samples, between->component[2].samples,
          sizeof (guint16) * between->info.width * between->info.height));
}

static const char *const methods[] = { "method=otsu", "method=local",
  "method=local radius=3 contrast=2.5 invert=true",
  "method=color hue=<300.123,99.877> saturation=<0.31234,1> value=<0,1>" };

TEST_EACH (test_methods_in_format, format, all_formats)
{
  g_autoptr (Rig) rig =
      rig_new ("cudablobs shape=true pixel-size=0.25 max-blobs=9", NULL);
  g_autoptr (RefPicture) pixel = picture_new_noise (format, 1, 1, 1);
  g_autoptr (RefPicture) noise = picture_new_noise (format, 131, 67, 2);

  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++) {
    rig_set (rig, methods[i]);
    rig_check_results (rig, pixel, NULL);
    rig_check_results (rig, noise, NULL);
  }
}

TEST_EACH (test_mask, method, methods)
{
  g_autofree char *line = g_strconcat ("cudablobs output=mask ", method, NULL);

  check_format_kinds (line, NULL);
  check_odd_sizes (line, FORMAT (NV12), FORMAT (GRAY8));
}

TEST (test_every_frame_has_a_mask_despite_an_interval)
{
  g_autoptr (Rig) rig = rig_new ("cudablobs interval=9000000000", NULL);

  rig_set (rig, "output=mask min-area=99");
  for (int seed = 0; seed < 3; seed++) {
    g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 40, 9, seed);

    rig_check (rig, in);
  }

  g_autoptr (RefPicture) white = picture_new_flat (FORMAT (GRAY8), 40, 9, 255);
  g_object_set (rig->first, "zones", "all,width=40,height=9,ignore=true", NULL);
  g_autoptr (RefPicture) ignored = rig_process (rig, white);
  assert_flat (ignored, 0, 0);
}

/* Draws an orange frame of 9x5 pixels with two holes, and a diagonal line. */
TEST (test_known_shapes)
{
  g_autoptr (Rig) rig = rig_new (
      "cudablobs method=color shape=true pixel-size=0.5 unit=mm", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (RGB), 20, 12, 90);

  picture_fill_rect (in, 0, (CfRect){ 2, 1, 9, 5 }, 250);
  picture_fill_rect (in, 2, (CfRect){ 2, 1, 9, 5 }, 10);
  for (int c = 0; c < 3; c++)
    REF_SAMPLE (in, c, 4, 3) = REF_SAMPLE (in, c, 8, 3) = 90;
  for (int i = 0; i < 4; i++)
    REF_SAMPLE (in, 2, 12 + i, 8 + i) = 255;

  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  assert_has (fields, "cudablobs,count=2,unit=mm");
  assert_has (item_of (fields, "blobs", 0),
      "blob,area=43,angle=0.0,length=9.0,breadth=5.0,holes=2,"
      "touches-edge=false,red=250.0,green=90.0,blue=10.0,"
      "length-value=4.5,breadth-value=2.5,area-value=10.75");

  const GstStructure *line = item_of (fields, "blobs", 1);
  assert_has (line, "blob,angle=45.0,breadth=1.0,holes=0,touches-edge=true");
  fail_unless (fabs (double_field (line, "length") - 3 * G_SQRT2 - 1) < 1e-6);
}

/* Draws a bar of 40x10 pixels, and another that is 10 pixels high. */
static RefPicture *
draw_bars (int x, int length)
{
  RefPicture *picture = picture_new_flat (FORMAT (RGB), 320, 240, 0);

  for (int c = 0; c < 3; c++) {
    picture_fill_rect (picture, c, (CfRect){ 200, 150, 40, 10 }, 255);
    picture_fill_rect (picture, c, (CfRect){ x, 100, length, 10 }, 255);
  }
  return picture;
}

/* @alarm is the message that the frame must cause, or NULL for none. */
static void
feed_bars (Rig *rig, int x, int length, const char *alarm)
{
  g_autoptr (RefPicture) in = draw_bars (x, length);

  gst_buffer_unref (rig_feed (rig, in));
  g_autoptr (GstStructure) fields = inbox_take_named (rig->inbox, "cudaalarm");
  assert_equals_int (fields != NULL, alarm != NULL);
  if (alarm)
    assert_has (fields, alarm);
}

TEST (test_alarms_watch_whole_blobs)
{
  g_autoptr (Rig) rig = rig_new ("cudablobs shape=true pixel-size=0.5 "
                                 "alarms=short,field=length-value,below=19",
      NULL);

  feed_bars (rig, 50, 40, NULL);
  feed_bars (rig, 0, 20, NULL);
  feed_bars (rig, 300, 20, NULL);
  feed_bars (rig, 1, 20, "cudaalarm,name=short,active=true,value=10.0");
  feed_bars (rig, 50, 30, NULL);
  feed_bars (rig, 50, 50, "cudaalarm,active=false,value=25.0");
  feed_bars (rig, 50, 30, "cudaalarm,active=true,value=15.0");

  /* No blob meets a condition in a frame without blobs. */
  rig_set (rig, "min-area=9999");
  feed_bars (rig, 50, 30, "cudaalarm,active=false,reason=condition");
}

TEST (test_alarms_watch_the_blobs_of_a_zone)
{
  g_autoptr (Rig) rig = rig_prepare ("cudablobs", NULL);

  g_object_set (rig->first, "zones",
      "clock,width=9,height=9,ignore=true; exit,x=180,width=99,height=240;"
      "gate,x=60,width=40,height=240",
      "alarms", "narrow,zone=gate,field=width,below=99,hold=0.1", NULL);
  fail_unless (rig_start (rig));
  feed_bars (rig, 49, 20, NULL);
  feed_bars (rig, 49, 20, NULL);
  feed_bars (rig, 50, 20, NULL);
  feed_bars (rig, 50, 20, "cudaalarm,name=narrow,active=true,value=20.0");
}

/* Counts the pixels of @color within 6 pixels of @rect. */
static int
count_around (const RefPicture *picture, CfRect rect, int color)
{
  int count = 0;

  for (int y = rect.y - 6; y < rect.y + rect.height + 6; y++) {
    for (int x = rect.x - 6; x < rect.x + rect.width + 6; x++)
      count += picture_color_at (picture, x, y) == color;
  }
  return count;
}

static const char *const shapes[] = { "false", "true" };

TEST_EACH (test_overlay_marks_the_blob_of_an_alarm, shape, shapes)
{
  const int red = 0xe5262b, cyan = 0x35e0ff;
  const CfRect small = { 240, 100, 30, 10 }, good = { 80, 150, 40, 10 };
  g_autofree char *line = g_strdup_printf (
      "cudablobs shape=%s alarms=small,field=area,below=399 ! cudarescale "
      "video-direction=horiz ! cudaoverlay show=statistics",
      shape);
  g_autoptr (RefPicture) in = draw_bars (50, 30);
  g_autoptr (RefPicture) out = process (line, in, NULL);

  fail_unless (count_around (out, small, red) > 80);
  assert_equals_int (count_around (out, small, cyan), 0);
  assert_equals_int (count_around (out, good, red), 0);
  assert_equals_int (
      count_around (out, good, cyan) > 80, g_str_equal (shape, "true"));
}
