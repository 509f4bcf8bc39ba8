/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudamatch's references, fields, zones and alarms, and their overlay. */
#include "tests/reference/match.h"
#include "tests/support/matching.h"

#include <math.h>

#define DOT 0x3ddc84

static GstStructure *
measure_shifted (Rig *rig, const RefPicture *scene, int x, int y)
{
  g_autoptr (RefPicture) moved =
      ref_move_picture (scene, &(RefMotion){ 0, 1, x, y });

  return matching_measure (rig, moved);
}

/* Takes @fields. */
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

  assert_no_estimate (matching_measure (rig, scene));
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

  assert_no_estimate (matching_measure (rig, scene));
  rig_set (rig, "interval=10000000000");
  fail_if (matching_measure (rig, scene));
  g_signal_emit_by_name (rig->first, "set-reference");
  assert_no_estimate (measure_shifted (rig, scene, 10, 0));
  rig_set (rig, "interval=0");
  assert_shift (measure_shifted (rig, scene, 12, 0), 2, 0);

  rig_flush (rig);
  assert_no_estimate (measure_shifted (rig, scene, 20, 0));
  assert_shift (measure_shifted (rig, scene, 23, 0), 3, 0);

  scene->info.fps_n = 7;
  assert_no_estimate (matching_measure (rig, scene));
  assert_shift (measure_shifted (rig, scene, 4, 0), 4, 0);

  rig_stop (rig);
  fail_unless (rig_start (rig));
  assert_no_estimate (matching_measure (rig, scene));
}

TEST_EACH (test_every_format, format, all_formats)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch max-features=100", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (format, 97, 61, 1);
  g_autoptr (GArray) features =
      ref_find_features (in, NULL, 20, 100, cf_match_get_pattern ());

  assert_no_estimate (matching_measure (rig, in));

  g_autoptr (GstBuffer) out = rig_feed (rig, in);
  const GstStructure *fields = gst_custom_meta_get_structure (
      gst_buffer_get_custom_meta (out, "GstCudaMatchMeta"));
  ck_assert_int_eq (int_field (fields, "features"), 100);
  ck_assert_int_eq (int_field (fields, "inliers"), 100);
  for (int i = 0; i < 100; i++) {
    const RefFeature *feature = &g_array_index (features, RefFeature, i);

    ck_assert_int_eq (matching_point_number (fields, 4 * i + 2), feature->x);
    ck_assert_int_eq (matching_point_number (fields, 4 * i + 3), feature->y);
  }
}

TEST (test_most_features)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch max-features=8192", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 400, 300, 1);

  assert_no_estimate (matching_measure (rig, in));

  g_autoptr (GstStructure) fields = matching_measure (rig, in);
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
    memcpy (
        &REF_CODE (moved, 0, 0, y), &REF_CODE (scene, 0, 0, y), SCENE_WIDTH);
  g_object_set (rig->first, "zones",
      "still,width=220,height=160; below,points=<0,200,480,200,240,360>;"
      "outside,x=600,width=9,height=9",
      NULL);
  assert_no_estimate (matching_measure (rig, scene));

  g_autoptr (GstStructure) fields = matching_measure (rig, moved);
  assert_shift (copy_zone (fields, 0), 0, 0);
  assert_shift (copy_zone (fields, 1), 6, 8);
  assert_no_estimate (copy_zone (fields, 2));

  g_object_set (rig->first, "zones",
      "still,width=220,height=160; caption,width=240,height=180,ignore=true",
      NULL);
  g_autoptr (GstStructure) without = matching_measure (rig, moved);
  g_autoptr (GstStructure) still = copy_zone (without, 0);
  ck_assert_int_eq (int_field (still, "features"), 0);
  ck_assert_int_eq (int_field (without, "features"), 1000);
  assert_shift (g_steal_pointer (&without), 6, 8);
}

static void
assert_alarm (Rig *rig, const char *name, gboolean active)
{
  g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");
  gboolean actual;

  fail_unless (alarm && gst_structure_get_boolean (alarm, "active", &actual));
  ck_assert_str_eq (gst_structure_get_string (alarm, "name"), name);
  ck_assert_int_eq (actual, active);
}

TEST (test_alarms_with_and_without_an_estimate)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) scene = matching_new_scene (0),
                         unrelated = matching_new_scene (1);
  g_autoptr (RefPicture) turned =
      ref_move_picture (scene, &(RefMotion){ 5, 1 });

  g_object_set (rig->first, "alarms",
      "knocked,field=displacement,above=20;"
      "lost,field=inliers,below=1,hold=0.1,release=0",
      NULL);
  for (int i = 0; i < 3; i++)
    gst_structure_free (matching_measure (rig, i < 2 ? scene : turned));
  assert_alarm (rig, "knocked", TRUE);
  for (int i = 0; i < 2; i++)
    assert_no_estimate (matching_measure (rig, unrelated));
  assert_alarm (rig, "lost", TRUE);
  assert_shift (matching_measure (rig, scene), 0, 0);
  assert_alarm (rig, "knocked", FALSE);
  assert_alarm (rig, "lost", FALSE);
  fail_if (inbox_take_named (rig->inbox, "cudaalarm"));
}

TEST (test_alarm_on_an_unknown_field)
{
  g_autoptr (Rig) rig =
      rig_new ("cudamatch alarms=a,field=points,above=1", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 1, 1, 0);

  ck_assert_int_eq (rig_try_push (rig, &in->info, ref_picture_to_buffer (in)),
      GST_FLOW_ERROR);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, "no number \"points\"");
}

static gboolean
is_dot (const RefPicture *picture, int x, int y)
{
  return (REF_CODE (picture, 0, x, y) << 16 | REF_CODE (picture, 1, x, y) << 8 |
             REF_CODE (picture, 2, x, y)) == DOT;
}

static const char *const shows[] = { "matches", "statistics+zones+regions" };

TEST_EACH (test_points_are_drawn_after_crop_turn_and_resize, show, shows)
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

  assert_no_estimate (matching_measure (rig, scene));

  g_autoptr (RefPicture) out = rig_process (rig, moved);
  g_autoptr (GstStructure) fields = inbox_take_named (rig->inbox, "cudamatch");
  for (int i = 0; i < int_field (fields, "inliers"); i++) {
    int x = 2 * (SCENE_HEIGHT - 1 - matching_point_number (fields, 4 * i + 3));
    int y = 2 * (matching_point_number (fields, 4 * i + 2) - 40);

    /* The readout lies over the last rows. */
    if (y < 0 || y > 820)
      continue;
    n_checked += is_dot (out, x, y) && is_dot (out, x + 1, y + 1);
  }
  if (g_str_equal (show, "matches"))
    ck_assert_int_gt (n_checked, int_field (fields, "inliers") * 2 / 3);
  else
    ck_assert_int_eq (n_checked, 0);
}
