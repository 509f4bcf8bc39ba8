/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* tests/examples/test_warp.py compares cudawarp's maps with OpenCV's. */
#include "tests/support/rig.h"

#include <math.h>

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define WIDTH 160
#define HEIGHT 120

static const CfRect patch = { 96, 30, 20, 14 };

/* The picture is black, with a white patch. */
static RefPicture *
new_picture (int scale)
{
  RefPicture *picture =
      picture_new_flat (FORMAT (GRAY8), WIDTH * scale, HEIGHT * scale, 0);

  picture_fill_rect (picture, 0,
      (CfRect){ patch.x * scale, patch.y * scale, patch.width * scale,
          patch.height * scale },
      255);
  return picture;
}

/* Returns the bounds of the pixels that are more white than black. */
static CfRect
find_patch (const RefPicture *picture)
{
  CfRect bounds = { 0 };

  for (int y = 0; y < picture->info.height; y++) {
    for (int x = 0; x < picture->info.width; x++) {
      if (REF_SAMPLE (picture, 0, x, y) > 127)
        bounds = cf_rect_around (bounds, (CfRect){ x, y, 1, 1 });
    }
  }
  return bounds;
}

TEST_EACH (test_every_format, format, all_formats)
{
  check_odd_sizes ("cudawarp zoom=2 roll=180", format, format);
}

static const struct {
  const char *line, *caps;
  CfRect patch;
} views[] = {
  { "cudawarp", NULL, { 96, 30, 20, 14 } },
  { "cudawarp zoom=2", NULL, { 112, 0, 40, 28 } },
  { "cudawarp roll=90", NULL, { 50, 24, 14, 20 } },
  { "cudawarp", "video/x-raw,width=320", { 192, 60, 40, 28 } },
  /* Another shape shows less, and does not distort. */
  { "cudawarp", "video/x-raw,width=120,height=120", { 76, 30, 20, 14 } },
  { "cudawarp corners=<50%,0,100%,0,100%,50%,50%,50%>", NULL,
      { 32, 60, 40, 28 } },
  { "cudawarp corners=\"80, 0, 160, 0, 160, 60, 80, 60\"",
      "video/x-raw,width=80,height=120", { 16, 60, 20, 28 } },
};

TEST_EACH (test_known_views, view, views)
{
  g_autoptr (Rig) rig = rig_new (view.line, view.caps);
  g_autoptr (RefPicture) in = new_picture (1);
  g_autoptr (RefPicture) out = rig_process (rig, in);

  assert_rect (find_patch (out), view.patch);
  assert_equals_int (out->info.par_n, out->info.par_d);
}

TEST (test_pan_and_tilt_turn_towards_the_patch)
{
  /* The focal length is 160 pixels, and the patch is 26 right and 23 up. */
  g_autoptr (RefPicture) in = new_picture (1);
  g_autoptr (RefPicture) out =
      process ("cudawarp pan=9.23 tilt=8.08", in, NULL);
  CfRect found = find_patch (out);

  assert_equals_int (2 * found.x + found.width, WIDTH);
  assert_equals_int (2 * found.y + found.height, HEIGHT);
}

TEST (test_roll_honours_the_pixel_aspect_ratio)
{
  g_autoptr (RefPicture) in = new_picture (1);

  in->info.par_n = 2;
  g_autoptr (RefPicture) out = process ("cudawarp roll=270 zoom=0.5", in, NULL);
  assert_equals_int (out->info.par_n, 2);
  assert_equals_int (find_patch (out).height, patch.width);
}

TEST (test_an_enlarged_picture_has_no_rim)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (NV12), 8, 6, 200);
  g_autoptr (RefPicture) out =
      process ("cudawarp method=cubic", in, "video/x-raw,width=80");

  assert_flat (out, 0, 200);
}

TEST (test_border_color_and_conversion)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (RGBA), 16, 16, 9);
  g_autoptr (RefPicture) out =
      process ("cudawarp zoom=0.5 border-color=0x80102030", in,
          "video/x-raw,format=ABGR,width=32");

  assert_equals_int_hex (picture_color_at (out, 1, 1), 0x102030);
  assert_equals_int (REF_SAMPLE (out, 3, 1, 1), 0x80);
  assert_equals_int_hex (picture_color_at (out, 16, 16), 0x090909);
}

TEST (test_corners_in_pixels_follow_a_change_of_size)
{
  g_autoptr (Rig) rig =
      rig_new ("cudawarp corners=<80,0,160,0,160,60,80,60>", NULL);

  for (int scale = 1; scale <= 2; scale++) {
    g_autoptr (RefPicture) in = new_picture (scale);
    g_autoptr (RefPicture) out = rig_process (rig, in);

    assert_rect (find_patch (out),
        (CfRect){ 32 * scale, 60 * scale, 40 * scale, 28 * scale });
  }
}

TEST (test_a_crop_meta_is_applied)
{
  g_autoptr (Rig) rig = rig_new ("cudawarp roll=180", NULL);
  g_autoptr (RefPicture) in = new_picture (1);
  GstBuffer *buffer = picture_with_regions (in, "face", &patch, 1);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  crop->x = crop->width = WIDTH / 2;
  crop->height = HEIGHT / 2;
  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) picture = rig_read (rig, out);
  const GstVideoRegionOfInterestMeta *region =
      (gpointer) gst_buffer_get_meta (out, ROI_META);

  fail_if (gst_buffer_get_video_crop_meta (out));
  assert_rect (find_patch (picture), (CfRect){ 88, 32, 40, 28 });
  assert_rect ((CfRect){ region->x, region->y, region->w, region->h },
      find_patch (picture));
}

static const char *const warps[] = { "cudawarp roll=30",
  "cudawarp pan=15 tilt=-5", "cudawarp fisheye-fov=180 pan=30 tilt=20",
  "cudawarp fisheye-fov=250 pan=100 roll=-40 zoom=0.7",
  "cudawarp corners=<60,10,140,20,160,100,20,120>",
  ("cudawarp fisheye-fov=150 zoom=0.6 ! cudarescale video-direction=horiz ! "
   "cudawarp pan=-10"),
  /* The view lies wholly inside the patch. */
  "cudawarp fisheye-fov=120 pan=26 tilt=22 zoom=20" };

static void
assert_covers (CfRect box, CfRect subject)
{
  fail_unless (subject.width > 0);
  assert_rect (cf_rect_around (box, subject), box);
  fail_unless (box.width < 1.3 * subject.width + 6 &&
          box.height < 1.3 * subject.height + 6,
      "the box is %dx%d for %dx%d", box.width, box.height, subject.width,
      subject.height);
}

TEST_EACH (test_regions_cover_their_subject, line, warps)
{
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = new_picture (1);
  g_autoptr (GstBuffer) out = rig_convert (
      rig, &in->info, picture_with_regions (in, "face", &patch, 1));
  g_autoptr (RefPicture) picture = rig_read (rig, out);
  const GstVideoRegionOfInterestMeta *region =
      (gpointer) gst_buffer_get_meta (out, ROI_META);

  fail_unless (region);
  assert_covers ((CfRect){ region->x, region->y, region->w, region->h },
      find_patch (picture));
}

/* Many of these views have the patch on their horizon, or at the lens's rim. */
TEST (test_a_mask_hides_its_subject_in_any_view)
{
  g_autoptr (Rig) rig =
      rig_new ("cudawarp method=nearest ! cudabox method=fill "
               "color=0 regions=roi-meta hold=0",
          NULL);
  g_autoptr (RefPicture) in = new_picture (1);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < 1500; i++) {
    g_object_set (rig->first, "fisheye-fov", 120.0 * (i % 4), "pan",
        g_rand_double_range (random, -180, 180), "tilt",
        g_rand_double_range (random, -90, 90), "zoom",
        exp (g_rand_double_range (random, -3, 1)), NULL);

    g_autoptr (GstBuffer) out = rig_convert (
        rig, &in->info, picture_with_regions (in, "face", &patch, 1));
    g_autoptr (RefPicture) picture = rig_read (rig, out);
    fail_unless (find_patch (picture).width == 0, "view %d shows it", i);
  }
}

#ifdef HAVE_ANALYTICS
TEST_EACH (test_analytics_boxes_cover_their_subject, line, warps)
{
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = new_picture (1);
  GstBuffer *buffer = ref_picture_to_buffer (in);
  GstAnalyticsMtd item;
  gfloat confidence;
  CfRect box;

  gst_analytics_relation_meta_add_od_mtd (
      gst_buffer_add_analytics_relation_meta (buffer),
      g_quark_from_string ("face"), patch.x, patch.y, patch.width, patch.height,
      0.5F, &item);
  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) picture = rig_read (rig, out);

  fail_unless (gst_analytics_relation_meta_get_od_mtd (
      gst_buffer_get_analytics_relation_meta (out), item.id, &item));
  gst_analytics_od_mtd_get_location (
      &item, &box.x, &box.y, &box.width, &box.height, &confidence);
  assert_covers (box, find_patch (picture));
}
#endif

TEST (test_a_region_behind_the_camera_is_dropped)
{
  g_autoptr (Rig) rig = rig_new ("cudawarp fisheye-fov=250 pan=-120", NULL);
  g_autoptr (RefPicture) in = new_picture (1);
  g_autoptr (GstBuffer) out = rig_convert (
      rig, &in->info, picture_with_regions (in, "face", &patch, 1));

  assert_equals_int (gst_buffer_get_n_meta (out, ROI_META), 0);
}

TEST (test_a_click_finds_the_patch)
{
  g_autoptr (Rig) rig = rig_new (warps[2], NULL);
  g_autoptr (RefPicture) in = new_picture (1), out = rig_process (rig, in);
  CfRect shown = find_patch (out);
  double x = -1, y = -1;

  fail_unless (gst_harness_push_upstream_event (rig->harness,
      gst_event_new_navigation (gst_structure_new (
          "application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move",
          "pointer_x", G_TYPE_DOUBLE, shown.x + shown.width / 2.0, "pointer_y",
          G_TYPE_DOUBLE, shown.y + shown.height / 2.0, NULL))));
  while (gst_harness_upstream_events_in_queue (rig->harness) > 0) {
    g_autoptr (GstEvent) event = gst_harness_pull_upstream_event (rig->harness);

    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
      fail_unless (gst_navigation_event_parse_mouse_move_event (event, &x, &y));
  }
  g_assert_cmpfloat_with_epsilon (x, patch.x + patch.width / 2.0, 1.5);
  g_assert_cmpfloat_with_epsilon (y, patch.y + patch.height / 2.0, 1.5);
}

TEST (test_a_transform_is_stated_only_if_it_is_true)
{
  g_autoptr (Rig) turned = rig_new ("cudaminmax ! cudawarp roll=90", NULL);
  g_autoptr (Rig) bent = rig_new (
      "cudaminmax ! cudawarp pan=5 ! cudarescale video-direction=180", NULL);
  g_autoptr (RefPicture) in = new_picture (1);
  g_autoptr (GstBuffer) first = rig_feed (turned, in),
                        second = rig_feed (bent, in);

  assert_maps_point (statistics_meta (first), "transform", 0, 96, 30, 50, 44);
  assert_equals_int (int_field (statistics_meta (second), "max-x"), patch.x);
  fail_if (gst_structure_has_field (statistics_meta (second), "transform"));
}

/* An outline that follows its zone covers the patch's edge all the way round.
 */
TEST (test_an_overlay_draws_bent_zones)
{
  const char *warp = "cudawarp fisheye-fov=100 pan=12 tilt=12 zoom=0.5";
  g_autoptr (RefPicture) flat =
      picture_new_flat (FORMAT (GRAY8), WIDTH, HEIGHT, 0);
  g_autoptr (RefPicture) zone = ref_picture_copy (flat);

  picture_fill_rect (zone, 0, (CfRect){ 20, 20, 120, 80 }, 255);
  g_autoptr (RefPicture) area = process (warp, zone, "video/x-raw,width=640");
  g_autofree char *larger = g_strconcat (
      "cudaminmax zones=a,x=20,y=20,width=120,height=80,ignore=true ! ", warp,
      " ! video/x-raw,width=640 ! cudaoverlay show=zones", NULL);
  g_autoptr (RefPicture) drawn = process (larger, flat, NULL);
  int n_edges = 0;

  for (int y = 2; y < area->info.height - 2; y++) {
    for (int x = 1; x < area->info.width; x++) {
      int ink = 0;

      if ((REF_SAMPLE (area, 0, x, y) > 127) ==
          (REF_SAMPLE (area, 0, x, y - 1) > 127))
        continue;
      for (int k = -2; k <= 2; k++)
        ink += REF_SAMPLE (drawn, 0, x, y + k);
      fail_unless (ink > 20, "no outline at (%d, %d)", x, y);
      n_edges++;
    }
  }
  fail_unless (n_edges > 400);
}

static const struct {
  const char *corners, *cause;
} wrong_corners[] = {
  { "<0,0,9,0,9,9>", "eight numbers" },
  { "<0,0,9,0,9,9,0,9,4>", "eight numbers" },
  { "<0,0,9,0,9,9,0,nine>", "eight numbers" },
  { "<0,0,9,0,9,9,0,1e9>", "eight numbers" },
  { "<0.1,0.1,0.9,0.1,1,1,0,1>", "50%" },
  { "<0,0,9,0,0,9,9,9>", "convex" },
  { "<0,0,3,3,6,6,9,9>", "convex" },
};

TEST_EACH (test_wrong_corners, row, wrong_corners)
{
  g_autoptr (Rig) starting = rig_new ("cudawarp", NULL);
  g_autoptr (Rig) playing = rig_new ("cudawarp zoom=2", NULL);
  g_autoptr (RefPicture) in = new_picture (1);

  g_object_set (starting->first, "corners", row.corners, NULL);
  rig_assert_error (starting, in, GST_FLOW_ERROR, row.cause);

  g_autoptr (RefPicture) before = rig_process (playing, in);
  g_object_set (playing->first, "corners", row.corners, NULL);
  g_autoptr (RefPicture) after = rig_process (playing, in);
  inbox_take_one (playing->inbox, GST_MESSAGE_WARNING, row.cause);
  assert_picture (before, after, 0, "after the mistake");
}
