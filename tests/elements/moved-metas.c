/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What follows the picture through cudarescale's crops, turns and borders. */
#include "tests/support/rig.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define CROP "cudarescale crop-left=4 crop-top=10 crop-right=20 crop-bottom=18"

static const CfRect patch = { 8, 12, 16, 8 };

/* What becomes of that patch of a 64x48 frame, and of its first corner. */
typedef struct {
  const char *line;
  Size out;
  CfRect patch;
  int corner_x, corner_y;
} Move;

static const Move moves[] = {
  { "cudarescale", { 64, 48 }, { 8, 12, 16, 8 }, 8, 12 },
  { "cudarescale", { 32, 24 }, { 4, 6, 8, 4 }, 4, 6 },
  { "cudarescale add-borders=false", { 128, 24 }, { 16, 6, 32, 4 }, 16, 6 },
  { "cudarescale", { 200, 96 }, { 52, 24, 32, 16 }, 52, 24 },
  { "cudarescale", { 32, 64 }, { 4, 26, 8, 4 }, 4, 26 },
  { "cudarescale video-direction=horiz", { 64, 48 }, { 40, 12, 16, 8 }, 56,
      12 },
  { "cudarescale video-direction=90l", { 48, 64 }, { 12, 40, 8, 16 }, 12, 56 },
  { CROP, { 80, 80 }, { 8, 24, 32, 16 }, 8, 24 },
  { CROP " video-direction=90r", { 80, 80 }, { 40, 8, 16, 32 }, 56, 8 },
  { CROP " video-direction=ur-ll", { 80, 80 }, { 40, 40, 16, 32 }, 56, 72 },
};

static Rig *
new_rig (const Move *move)
{
  g_autofree char *caps =
      g_strdup_printf ("video/x-raw,width=%d,height=%d,pixel-aspect-ratio=1/1",
          move->out.width, move->out.height);

  return rig_new (move->line, caps);
}

/* Black, with a white patch. */
static RefPicture *
new_picture (void)
{
  RefPicture *picture = picture_new_flat (FORMAT (NV12), 64, 48, 16);

  for (int i = 0; i < patch.width * patch.height; i++)
    REF_CODE (
        picture, 0, patch.x + i % patch.width, patch.y + i / patch.width) = 235;
  return picture;
}

static void
assert_rect (CfRect actual, CfRect expected)
{
  fail_unless (memcmp (&actual, &expected, sizeof actual) == 0,
      "%dx%d at (%d, %d), not %dx%d at (%d, %d)", actual.width, actual.height,
      actual.x, actual.y, expected.width, expected.height, expected.x,
      expected.y);
}

TEST_EACH (test_regions, move, moves)
{
  g_autoptr (Rig) rig = new_rig (&move);
  g_autoptr (RefPicture) in = new_picture ();
  GstBuffer *buffer = ref_picture_to_buffer (in);
  GstVideoRegionOfInterestMeta *meta =
      gst_buffer_add_video_region_of_interest_meta (
          buffer, "face", patch.x, patch.y, patch.width, patch.height);

  meta->id = 7;
  gst_video_region_of_interest_meta_add_param (
      meta, gst_structure_new_empty ("detection"));
  gst_buffer_add_video_region_of_interest_meta (
      buffer, "cropped away", 50, 0, 8, 8);

  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) picture = rig_read (rig, out);
  assert_equals_int (
      gst_buffer_get_n_meta (out, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
      g_str_has_prefix (move.line, CROP) ? 1 : 2);
  meta = gst_buffer_get_video_region_of_interest_meta_id (out, 7);
  fail_unless (meta, "the region lost its id");
  assert_equals_string (g_quark_to_string (meta->roi_type), "face");
  fail_unless (gst_video_region_of_interest_meta_get_param (meta, "detection"));
  assert_rect ((CfRect){ meta->x, meta->y, meta->w, meta->h }, move.patch);
  assert_equals_int (REF_CODE (picture, 0, meta->x + 1, meta->y + 1), 235);
  assert_equals_int (REF_CODE (picture, 0, meta->x - 2, meta->y - 2), 16);
}

TEST_EACH (test_navigation, move, moves)
{
  g_autoptr (Rig) rig = new_rig (&move);
  g_autoptr (RefPicture) in = new_picture ();
  double x = -1, y = -1;

  gst_buffer_unref (rig_feed (rig, in));
  fail_unless (gst_harness_push_upstream_event (rig->harness,
      gst_navigation_event_new_mouse_move (
          move.corner_x, move.corner_y, GST_NAVIGATION_MODIFIER_NONE)));
  while (gst_harness_upstream_events_in_queue (rig->harness) > 0) {
    g_autoptr (GstEvent) event = gst_harness_pull_upstream_event (rig->harness);

    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
      fail_unless (gst_navigation_event_get_coordinates (event, &x, &y));
  }
  g_assert_cmpfloat_with_epsilon (x, patch.x, 1e-9);
  g_assert_cmpfloat_with_epsilon (y, patch.y, 1e-9);
}

/* Over the patch: 4x2 pixels, of which the first alone is not zero. */
static void
add_overlay (GstBuffer *buffer)
{
  g_autoptr (GstBuffer) pixels =
      gst_buffer_new_memdup ((guint32[8]){ 0xffffffff }, 32);

  gst_buffer_add_video_meta (pixels, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 4, 2);
  g_autoptr (GstVideoOverlayRectangle) rectangle =
      gst_video_overlay_rectangle_new_raw (pixels, patch.x, patch.y,
          patch.width, patch.height, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  g_autoptr (GstVideoOverlayComposition) composition =
      gst_video_overlay_composition_new (rectangle);
  gst_buffer_add_video_overlay_composition_meta (buffer, composition);
}

TEST_EACH (test_overlay_compositions, move, moves)
{
  g_autoptr (Rig) rig = new_rig (&move);
  g_autoptr (RefPicture) in = new_picture ();
  GstBuffer *buffer = ref_picture_to_buffer (in);
  guint32 pixels[8];
  CfRect place;

  add_overlay (buffer);
  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  GstVideoOverlayRectangle *rectangle =
      gst_video_overlay_composition_get_rectangle (
          gst_buffer_get_video_overlay_composition_meta (out)->overlay, 0);
  gst_video_overlay_rectangle_get_render_rectangle (rectangle, &place.x,
      &place.y, (guint *) &place.width, (guint *) &place.height);
  assert_rect (place, move.patch);

  GstBuffer *turned = gst_video_overlay_rectangle_get_pixels_unscaled_raw (
      rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (turned);
  int x = move.corner_x == place.x ? 0 : meta->width - 1;
  int y = move.corner_y == place.y ? 0 : meta->height - 1;
  assert_equals_int (meta->width, place.width > place.height ? 4 : 2);
  gst_buffer_extract (turned, 0, pixels, sizeof pixels);
  assert_equals_uint64 (pixels[y * meta->width + x], 0xffffffff);
}

#ifdef HAVE_ANALYTICS
TEST_EACH (test_analytics_boxes, move, moves)
{
  g_autoptr (Rig) rig = new_rig (&move);
  g_autoptr (RefPicture) in = new_picture ();
  GstBuffer *buffer = ref_picture_to_buffer (in);
  GstAnalyticsODMtd box;
  gfloat confidence;
  CfRect place;

  gst_analytics_relation_meta_add_od_mtd (
      gst_buffer_add_analytics_relation_meta (buffer),
      g_quark_from_string ("car"), patch.x, patch.y, patch.width, patch.height,
      0.5F, &box);

  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  fail_unless (gst_analytics_relation_meta_get_od_mtd (
      gst_buffer_get_analytics_relation_meta (out), box.id, &box));
  gst_analytics_od_mtd_get_location (
      &box, &place.x, &place.y, &place.width, &place.height, &confidence);
  assert_rect (place, move.patch);
  assert_equals_float (confidence, 0.5);
}
#endif
