/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Metas and events must follow the picture when cudarescale crops it, rotates
 * it and adds borders. */
#include "tests/support/rig.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define CROP "cudarescale crop-left=4 crop-top=10 crop-right=20 crop-bottom=18"

static const CfRect patch = { 8, 12, 16, 8 };

/* A Move says where that patch of a 64x48 frame and its first corner end up. */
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

/* The picture is black, with a white patch. */
static RefPicture *
new_picture (void)
{
  RefPicture *picture = picture_new_flat (FORMAT (NV12), 64, 48, 16);

  picture_fill_rect (picture, 0, patch, 235);
  return picture;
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
  assert_equals_int (gst_buffer_get_n_meta (out, ROI_META),
      g_str_has_prefix (move.line, CROP) ? 1 : 2);
  meta = gst_buffer_get_video_region_of_interest_meta_id (out, 7);
  fail_unless (meta, "the region lost its id");
  assert_equals_string (g_quark_to_string (meta->roi_type), "face");
  fail_unless (gst_video_region_of_interest_meta_get_param (meta, "detection"));
  assert_rect ((CfRect){ meta->x, meta->y, meta->w, meta->h }, move.patch);
  assert_equals_int (REF_SAMPLE (picture, 0, meta->x + 1, meta->y + 1), 235);
  assert_equals_int (REF_SAMPLE (picture, 0, meta->x - 2, meta->y - 2), 16);
}

TEST_EACH (test_navigation, move, moves)
{
  g_autoptr (Rig) rig = new_rig (&move);
  g_autoptr (RefPicture) in = new_picture ();
  double x = -1, y = -1;

  gst_buffer_unref (rig_feed (rig, in));
  fail_unless (gst_harness_push_upstream_event (rig->harness,
      gst_event_new_navigation (gst_structure_new (
          "application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move",
          "pointer_x", G_TYPE_DOUBLE, (double) move.corner_x, "pointer_y",
          G_TYPE_DOUBLE, (double) move.corner_y, NULL))));
  while (gst_harness_upstream_events_in_queue (rig->harness) > 0) {
    g_autoptr (GstEvent) event = gst_harness_pull_upstream_event (rig->harness);

    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
      fail_unless (gst_navigation_event_parse_mouse_move_event (event, &x, &y));
  }
  g_assert_cmpfloat_with_epsilon (x, patch.x, 1e-9);
  g_assert_cmpfloat_with_epsilon (y, patch.y, 1e-9);
}

/* The overlay covers the patch with 4x2 pixels. Only the first is not zero. */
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

  GstBuffer *rotated = gst_video_overlay_rectangle_get_pixels_unscaled_raw (
      rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (rotated);
  int x = move.corner_x == place.x ? 0 : meta->width - 1;
  int y = move.corner_y == place.y ? 0 : meta->height - 1;
  assert_equals_int (meta->width, place.width > place.height ? 4 : 2);
  gst_buffer_extract (rotated, 0, pixels, sizeof pixels);
  assert_equals_uint64 (pixels[y * meta->width + x], 0xffffffff);
}

#ifdef HAVE_ANALYTICS
TEST_EACH (test_analytics_boxes, move, moves)
{
  g_autoptr (Rig) rig = new_rig (&move);
  g_autoptr (RefPicture) in = new_picture ();
  GstBuffer *buffer = ref_picture_to_buffer (in);
  GstAnalyticsMtd box, track, color;
  GstClockTime first_seen, last_seen;
  gboolean is_lost;
  guint64 id;
  gfloat confidence;
  CfRect place;

  GstAnalyticsRelationMeta *meta =
      gst_buffer_add_analytics_relation_meta (buffer);
  gst_analytics_relation_meta_add_od_mtd (meta, g_quark_from_string ("car"),
      patch.x, patch.y, patch.width, patch.height, 0.5F, &box);
  gst_analytics_relation_meta_add_tracking_mtd (meta, 77, 5, &track);
  gst_analytics_relation_meta_add_one_cls_mtd (
      meta, 0.25F, g_quark_from_string ("red"), &color);
  gst_analytics_relation_meta_set_relation (
      meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, box.id, track.id);

  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  meta = gst_buffer_get_analytics_relation_meta (out);
  fail_unless (gst_analytics_relation_meta_get_od_mtd (meta, box.id, &box));
  gst_analytics_od_mtd_get_location (
      &box, &place.x, &place.y, &place.width, &place.height, &confidence);
  assert_rect (place, move.patch);
  assert_equals_float (confidence, 0.5);
  fail_unless (gst_analytics_relation_meta_get_direct_related (meta, box.id,
      GST_ANALYTICS_REL_TYPE_RELATE_TO,
      gst_analytics_tracking_mtd_get_mtd_type (), NULL, &track));
  gst_analytics_tracking_mtd_get_info (
      &track, &id, &first_seen, &last_seen, &is_lost);
  fail_unless (id == 77 && first_seen == 5 && !is_lost);
  fail_unless (
      gst_analytics_relation_meta_get_cls_mtd (meta, color.id, &color));
  assert_equals_float (gst_analytics_cls_mtd_get_level (&color, 0), 0.25);
}
#endif
