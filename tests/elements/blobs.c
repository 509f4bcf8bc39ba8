/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/common.h"
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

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
    "max-area=2", "max-area=0 threshold=0", "threshold=1" };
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
