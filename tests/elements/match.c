/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check cudamatch's references, results, zones, alarms and
 * overlay. */
#include "tests/reference/match.h"
#include "tests/support/matching.h"

#include <math.h>

#define DOT 0x3ddc84

static GstStructure *
measure_shifted (Rig *rig, const RefPicture *scene, int x, int y)
{
  g_autoptr (RefPicture) moved =
      ref_move_picture (scene, &(RefMotion){ 0, 1, x, y });

  return rig_measure (rig, moved);
}

/* Frees @fields. */
static void
assert_shift (GstStructure *fields, double x, double y)
{
  assert_field_near (fields, "shift-x", x, 0.1);
  assert_field_near (fields, "shift-y", y, 0.1);
  assert_field_near (fields, "displacement", hypot (x, y), 0.3);
  gst_structure_free (fields);
}

TEST (test_previous_and_first)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch", NULL);
  g_autoptr (RefPicture) scene = matching_new_scene (0);

  assert_no_estimate (rig_measure (rig, scene));
  assert_shift (measure_shifted (rig, scene, 5, 0), 5, 0);
  assert_shift (measure_shifted (rig, scene, 8, -4), 3, -4);
  rig_set (rig, "reference=first max-features=300");
  assert_shift (measure_shifted (rig, scene, 9, -4), 1, 0);
  assert_shift (measure_shifted (rig, scene, 10, -4), 2, 0);
}

TEST (test_what_takes_a_new_reference)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) scene = matching_new_scene (0);

  assert_no_estimate (rig_measure (rig, scene));
  rig_set (rig, "interval=10000000000");
  gst_buffer_unref (rig_feed (rig, scene));
  fail_if (inbox_take_named (rig->inbox, "cudamatch"));
  g_signal_emit_by_name (rig->first, "set-reference");
  assert_no_estimate (measure_shifted (rig, scene, 10, 0));
  rig_set (rig, "interval=0");
  assert_shift (measure_shifted (rig, scene, 12, 0), 2, 0);

  rig_flush (rig);
  assert_shift (measure_shifted (rig, scene, 20, 0), 10, 0);
  scene->info.fps_n = 7;
  assert_shift (measure_shifted (rig, scene, 23, 0), 13, 0);

  g_autoptr (RefPicture) small = picture_new_flat (FORMAT (GRAY8), 64, 48, 0);
  assert_no_estimate (rig_measure (rig, small));
  assert_no_estimate (rig_measure (rig, scene));
  assert_shift (measure_shifted (rig, scene, 4, 0), 4, 0);

  rig_stop (rig);
  fail_unless (rig_start (rig));
  assert_no_estimate (rig_measure (rig, scene));
}

TEST (test_a_dark_frame_is_no_reference)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) scene = matching_new_scene (0);
  g_autoptr (RefPicture) dark =
      picture_new_flat (FORMAT (GRAY8), SCENE_WIDTH, SCENE_HEIGHT, 3);

  assert_no_estimate (rig_measure (rig, dark));
  assert_no_estimate (rig_measure (rig, scene));
  assert_no_estimate (rig_measure (rig, dark));
  assert_shift (measure_shifted (rig, scene, 30, 0), 30, 0);
}

static GstStructure *
measure_dimmed (Rig *rig, const RefPicture *scene, int x, double gain)
{
  static guint32 seed;
  g_autoptr (RefPicture) moved =
      ref_move_picture (scene, &(RefMotion){ 0, 1, x, 0 });

  matching_dim (moved, gain, gain > 0 ? 0.5 : 3, seed++);
  return rig_measure (rig, moved);
}

/* The noise of a dark frame has faint corners, as a dim scene has. Only a later
 * frame tells them apart. */
TEST (test_a_faint_reference_is_kept_once_it_has_matched)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) scene = matching_new_scene (1);

  for (int i = 0; i < 2; i++) {
    GstStructure *fields = measure_dimmed (rig, scene, 0, 0);

    ck_assert_int_gt (int_field (fields, "features"), 500);
    assert_no_estimate (fields);
  }
  assert_no_estimate (measure_dimmed (rig, scene, 0, 0.25));
  assert_shift (measure_dimmed (rig, scene, 6, 0.25), 6, 0);
  assert_no_estimate (measure_dimmed (rig, scene, 0, 0));
  assert_shift (measure_dimmed (rig, scene, 9, 0.25), 9, 0);
}

/* The right half has a quarter of the left half's contrast. */
TEST (test_features_are_spread_over_the_frame)
{
  g_autoptr (Rig) rig = rig_new (
      "cudamatch max-features=200 zones=right,x=256,width=256,height=256",
      NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 512, 256, 1);

  for (int i = 0; i < 256 * 256; i++)
    REF_SAMPLE (in, 0, 256 + i % 256, i / 256) /= 4;

  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  int n_faint = int_field (item_of (fields, "zones", 0), "features");
  ck_assert_int_eq (int_field (fields, "features"), 200);
  /* It gets about half as many features as the left half. */
  fail_unless (n_faint > 50 && n_faint < 80, "%d faint features", n_faint);
}

static void
check_features (const RefPicture *in)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch max-features=100", NULL);
  g_autoptr (GArray) features =
      ref_find_features (in, NULL, 5, 100, cf_match_get_pattern ());

  assert_no_estimate (rig_measure (rig, in));

  g_autoptr (GstBuffer) out = rig_feed (rig, in);
  const GstStructure *fields = meta_fields (out, "GstCudaMatchMeta");
  ck_assert_int_eq (int_field (fields, "features"), 100);
  ck_assert_int_eq (int_field (fields, "inliers"), 100);
  for (int i = 0; i < 100; i++) {
    const RefFeature *feature = &g_array_index (features, RefFeature, i);

    ck_assert_int_eq (matching_point_number (fields, 4 * i + 2), feature->x);
    ck_assert_int_eq (matching_point_number (fields, 4 * i + 3), feature->y);
  }
}

TEST_EACH (test_every_format, format, all_formats)
{
  g_autoptr (RefPicture) in = picture_new_noise (format, 97, 61, 1);

  check_features (in);
}

/* The first frame's sectors have several tiles each way. The second's have more
 * corners than a priority can count. */
static const CfRect large_frames[] = { { 0, 0, 1100, 530 },
  { 0, 0, 16384, 38 } };

TEST_EACH (test_large_sectors, frame, large_frames)
{
  g_autoptr (RefPicture) in =
      picture_new_noise (FORMAT (GRAY8), frame.width, frame.height, 1);

  check_features (in);
}

TEST (test_most_features)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch max-features=8192", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 400, 300, 1);

  assert_no_estimate (rig_measure (rig, in));

  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  ck_assert_int_eq (int_field (fields, "features"), 8192);
  ck_assert_int_gt (int_field (fields, "inliers"), 8000);
}

static GstStructure *
copy_zone (const GstStructure *fields, int index)
{
  return gst_structure_copy (item_of (fields, "zones", index));
}

/* The top left quarter stays, as a burnt-in caption does, and the rest moves.
 */
TEST (test_zones)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) scene = matching_new_scene (0);
  g_autoptr (RefPicture) moved =
      ref_move_picture (scene, &(RefMotion){ 0, 1, 6, 8 });

  for (int y = 0; y < SCENE_HEIGHT / 2; y++)
    memcpy (&REF_SAMPLE (moved, 0, 0, y), &REF_SAMPLE (scene, 0, 0, y),
        SCENE_WIDTH);
  g_object_set (rig->first, "zones",
      "still,width=220,height=160; below,points=<0,200,480,200,240,360>;"
      "outside,x=600,width=9,height=9",
      NULL);
  assert_no_estimate (rig_measure (rig, scene));

  g_autoptr (GstStructure) fields = rig_measure (rig, moved);
  assert_shift (copy_zone (fields, 0), 0, 0);
  assert_shift (copy_zone (fields, 1), 6, 8);
  assert_no_estimate (copy_zone (fields, 2));
  inbox_take_one (
      rig->inbox, GST_MESSAGE_WARNING, "\"outside\" holds no pixel");

  g_object_set (rig->first, "zones",
      "still,width=220,height=160; caption,width=240,height=180,ignore=true",
      NULL);
  g_autoptr (GstStructure) without = rig_measure (rig, moved);
  g_autoptr (GstStructure) still = copy_zone (without, 0);
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "only ignored ones");
  ck_assert_int_eq (int_field (still, "features"), 0);
  ck_assert_int_eq (int_field (without, "features"), 1000);
  assert_shift (g_steal_pointer (&without), 6, 8);
}

static void
assert_alarm (Rig *rig, const char *text)
{
  g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");

  assert_has (alarm, text);
}

TEST (test_alarms_with_and_without_an_estimate)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) scene = matching_new_scene (0),
                         unrelated = matching_new_scene (1);
  g_autoptr (RefPicture) rotated =
      ref_move_picture (scene, &(RefMotion){ 5, 1 });

  g_object_set (rig->first, "alarms",
      "knocked,field=displacement,above=20;"
      "lost,field=inliers,below=1,hold=0.1,release=0",
      NULL);
  for (int i = 0; i < 3; i++)
    gst_structure_free (rig_measure (rig, i < 2 ? scene : rotated));
  assert_alarm (rig, "cudaalarm,name=knocked,active=true");
  for (int i = 0; i < 2; i++)
    assert_no_estimate (rig_measure (rig, unrelated));
  assert_alarm (rig, "cudaalarm,name=lost,active=true");
  assert_shift (rig_measure (rig, scene), 0, 0);
  assert_alarm (rig, "cudaalarm,name=knocked,active=false");
  assert_alarm (rig, "cudaalarm,name=lost,active=false");
  fail_if (inbox_take_named (rig->inbox, "cudaalarm"));
}

static const char *const shows[] = { "matches", "statistics+zones+regions" };

TEST_EACH (test_points_are_drawn_after_crop_rotation_and_resize, show, shows)
{
  g_autofree char *line = g_strdup_printf (
      "cudamatch max-features=60 ! cudarescale crop-left=40 "
      "video-direction=90r ! video/x-raw,format=RGB,width=720,height=880 ! "
      "cudaoverlay show=%s",
      show);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) scene = matching_new_scene (0);
  g_autoptr (RefPicture) moved =
      ref_move_picture (scene, &(RefMotion){ 0, 1, 12, 0 });
  int n_checked = 0;

  assert_no_estimate (rig_measure (rig, scene));

  g_autoptr (RefPicture) out = rig_process (rig, moved);
  g_autoptr (GstStructure) fields = inbox_take_named (rig->inbox, "cudamatch");
  for (int i = 0; i < int_field (fields, "inliers"); i++) {
    int x = 2 * (SCENE_HEIGHT - 1 - matching_point_number (fields, 4 * i + 3));
    int y = 2 * (matching_point_number (fields, 4 * i + 2) - 40);

    /* The readout lies over the last rows. */
    if (y < 0 || y > 820)
      continue;
    n_checked += picture_color_at (out, x, y) == DOT &&
        picture_color_at (out, x + 1, y + 1) == DOT;
  }
  if (g_str_equal (show, "matches"))
    ck_assert_int_gt (n_checked, int_field (fields, "inliers") * 2 / 3);
  else
    ck_assert_int_eq (n_checked, 0);
}
