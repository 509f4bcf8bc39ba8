/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests use cudabox as a privacy mask that follows a detector. */
#include "tests/support/rig.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define MASK "cudabox method=fill regions=roi-meta"
#define WIDTH 80
#define HEIGHT 60

static const CfRect nothing, face = { 20, 10, 30, 20 };

/* Takes @buffer, and returns the bounds of what comes out black. */
static CfRect
find_mask (Rig *rig, const GstVideoInfo *info, GstBuffer *buffer)
{
  g_autoptr (GstBuffer) out = rig_convert (rig, info, buffer);
  g_autoptr (RefPicture) picture = rig_read (rig, out);
  int left = info->width, top = info->height, right = 0, bottom = 0;

  for (int i = 0; i < info->width * info->height; i++) {
    int x = i % info->width, y = i / info->width;

    if (REF_SAMPLE (picture, 0, x, y) == 0) {
      left = MIN (left, x);
      top = MIN (top, y);
      right = MAX (right, x + 1);
      bottom = y + 1;
    }
  }
  return right ? (CfRect){ left, top, right - left, bottom - top } : nothing;
}

static CfRect
mask_of (Rig *rig, const char *label, CfRect region, int zoom)
{
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (GRAY8), WIDTH * zoom, HEIGHT * zoom, 200);
  return find_mask (rig, &in->info,
      picture_with_regions (in, label, &region, region.width > 0));
}

TEST (test_a_region_stays_hidden_for_half_a_second)
{
  g_autoptr (Rig) rig = rig_new (MASK, NULL);

  assert_rect (mask_of (rig, "face", face, 1), face);
  for (int i = 0; i < 5; i++)
    assert_rect (mask_of (rig, NULL, nothing, 1), face);
  assert_rect (mask_of (rig, NULL, nothing, 1), nothing);
}

TEST (test_one_missed_detection_is_hidden_at_any_rate)
{
  g_autoptr (Rig) rig = rig_new (MASK, NULL);

  mask_of (rig, "face", face, 1);
  rig->n_frames += 100;
  assert_rect (mask_of (rig, NULL, nothing, 1), face);
}

TEST (test_only_an_overlapping_region_takes_over)
{
  const CfRect moved = { 30, 15, 30, 20 }, other = { 70, 50, 5, 5 };
  g_autoptr (Rig) rig = rig_new (MASK, NULL);

  mask_of (rig, "face", face, 1);
  assert_rect (mask_of (rig, "face", moved, 1), moved);
  assert_rect (mask_of (rig, "face", other, 1), (CfRect){ 30, 15, 45, 40 });
}

TEST (test_a_neighbour_does_not_release_a_missed_region)
{
  const CfRect beside = { 48, 10, 20, 20 }, both = { 20, 10, 48, 20 };
  g_autoptr (Rig) rig = rig_new (MASK, NULL);
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (GRAY8), WIDTH, HEIGHT, 200);
  GstBuffer *buffer =
      picture_with_regions (in, "face", (CfRect[]){ face, beside }, 2);

  assert_rect (find_mask (rig, &in->info, buffer), both);
  assert_rect (mask_of (rig, "face", beside, 1), both);
  assert_rect (mask_of (rig, "plate", (CfRect){ 20, 10, 5, 5 }, 1), both);
}

TEST (test_a_hold_follows_the_size_and_the_time)
{
  g_autoptr (Rig) rig = rig_new (MASK " hold=0.2", NULL);

  rig->n_frames = 50;
  mask_of (rig, "face", face, 1);
  assert_rect (mask_of (rig, NULL, nothing, 2), (CfRect){ 40, 20, 60, 40 });
  rig->n_frames = 0;
  for (int i = 0; i < 2; i++)
    assert_rect (mask_of (rig, NULL, nothing, 1), face);
  assert_rect (mask_of (rig, NULL, nothing, 1), nothing);

  mask_of (rig, "face", face, 1);
  rig_flush (rig);
  assert_rect (mask_of (rig, NULL, nothing, 1), nothing);
}

static const guint wrong_frames[] = { 0, 50000 };

TEST_EACH (test_a_wrong_timestamp_uncovers_nothing, wrong, wrong_frames)
{
  g_autoptr (Rig) rig = rig_new (MASK, NULL);

  rig->n_frames = 500;
  mask_of (rig, "face", face, 1);
  mask_of (rig, NULL, nothing, 1);
  rig->n_frames = wrong;
  assert_rect (mask_of (rig, NULL, nothing, 1), face);
  rig->n_frames = 503;
  for (int i = 0; i < 2; i++)
    assert_rect (mask_of (rig, NULL, nothing, 1), face);
}

TEST (test_margin)
{
  g_autoptr (Rig) rig = rig_new (MASK " hold=0 margin=0.1", NULL);

  assert_rect (mask_of (rig, "face", face, 1), (CfRect){ 17, 8, 36, 24 });
  rig_set (rig, "margin=0.51");
  assert_rect (mask_of (rig, "face", face, 1), (CfRect){ 4, 0, 62, 41 });
  assert_rect (mask_of (rig, "face", (CfRect){ 82, 0, 10, 10 }, 1),
      (CfRect){ 76, 0, 4, 16 });
}

static const struct {
  const char *labels, *label;
  gboolean is_hidden;
} choices[] = {
  { NULL, "face", TRUE },
  { "", "face", TRUE },
  { "face", "face", TRUE },
  { "Face", "face", TRUE },
  { " face , licence plate,\r\n", "licence plate", TRUE },
  { "face,licence plate", "licence" },
  { "face,licence plate", "plate" },
  { "face;plate", "plate", TRUE },
  { "face", "facemask" },
  { "face", "" },
};

TEST_EACH (test_labels, choice, choices)
{
  g_autoptr (Rig) rig = rig_new (MASK, NULL);

  g_object_set (rig->first, "labels", choice.labels, NULL);
  assert_rect (
      mask_of (rig, choice.label, face, 1), choice.is_hidden ? face : nothing);
}

TEST (test_frames_between_measurements_are_masked)
{
  g_autoptr (Rig) rig =
      rig_new ("cudablobs interval=500000000 ! " MASK " hold=0", NULL);
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (GRAY8), WIDTH, HEIGHT, 9);

  picture_fill_rect (in, 0, face, 255);
  for (int i = 0; i < 12; i++)
    assert_rect (find_mask (rig, &in->info, ref_picture_to_buffer (in)), face);
}

static const struct {
  const char *labels, *label;
  gboolean warns;
} spellings[] = { { "faces", "face", TRUE }, { "car; Persn ", "person", TRUE },
  { "fcae", "Face", TRUE }, { "licence_plate", "licence plate", TRUE },
  { "%sface", "%sfaces", TRUE }, { "face,faces", "face", FALSE },
  { "car", "cat", FALSE }, { "class1", "class2", FALSE },
  { "class1", "class12", FALSE }, { "boat", "book", FALSE },
  { "face", "", FALSE } };

static const char *const selectors[] = { MASK, "cudatrack",
  "cudatensor width=8 height=8 regions=roi-meta" };

TEST_EACH (test_a_misspelt_label_warns_once, spelling, spellings)
{
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (GRAY8), WIDTH, HEIGHT, 200);

  for (gsize i = 0; i < G_N_ELEMENTS (selectors); i++) {
    g_autoptr (Rig) rig = rig_new (selectors[i], NULL);

    g_object_set (rig->first, "labels", spelling.labels, NULL);
    for (int frame = 0; frame < 3; frame++) {
      GstBuffer *buffer = picture_with_regions (in, spelling.label, &face, 1);

      gst_buffer_unref (rig_convert (rig, &in->info, buffer));
    }
    assert_equals_int (
        inbox_take_warnings (rig->inbox, "are left out, because labels is"),
        spelling.warns);
  }
}

#ifdef HAVE_ANALYTICS
TEST (test_analytics_boxes)
{
  g_autoptr (Rig) rig = rig_new (MASK " labels=face", NULL);
  g_autoptr (Rig) tensor =
      rig_new ("cudatensor width=8 height=8 regions=roi-meta", NULL);
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (GRAY8), WIDTH, HEIGHT, 200);
  GstBuffer *buffer = ref_picture_to_buffer (in);
  GstAnalyticsRelationMeta *meta =
      gst_buffer_add_analytics_relation_meta (buffer);

  gst_analytics_relation_meta_add_od_mtd (meta, g_quark_from_string ("face"),
      face.x, face.y, face.width, face.height, 0.9F, &(GstAnalyticsODMtd){ 0 });
  gst_analytics_relation_meta_add_od_mtd (meta, g_quark_from_string ("car"), 0,
      0, 9, 9, 0.9F, &(GstAnalyticsODMtd){ 0 });
  gst_buffer_add_video_region_of_interest_meta (buffer, "car", 0, 0, 9, 9);

  g_autoptr (GstBuffer) out =
      rig_convert (tensor, &in->info, gst_buffer_copy (buffer));
  assert_equals_int (
      int_field (meta_fields (out, "GstCudaTensorMeta"), "count"), 2);
  assert_rect (find_mask (rig, &in->info, buffer), face);
}
#endif
