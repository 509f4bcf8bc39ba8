/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check how well cudamatch estimates a camera's movement, and that
 * it is not misled. */
#include "tests/reference/match.h"
#include "tests/support/matching.h"
#include "tests/support/scenes.h"
#include "tests/support/footage.h"

#include <math.h>

/* A camera multiplies the scene by @gain, and adds noise of this deviation. */
typedef struct {
  double gain, noise;
} Light;

static const Light evening = { 0.75, 4 }, night = { 0.25, 1 };

static const RefMotion motions[] = { { 0, 1, 17.3, -8.6 }, { 3, 1, -40, 0 },
  { -31, 1.1, 5, 12 }, { 90, 1, 0, 0 }, { 137, 1 / 1.1, -9, 4 },
  { 180, 1.1, 20, -10 } };

static void
check_motion (
    Rig *rig, const RefPicture *scene, const RefMotion *motion, Light light)
{
  CfRect frame = { 0, 0, scene->info.width, scene->info.height };
  g_autoptr (RefPicture) moved = ref_move_picture (scene, motion);
  double furthest = 0;

  matching_dim (moved, light.gain, light.noise, 1);
  g_autoptr (GstStructure) fields = rig_measure (rig, moved);
  fail_unless (int_field (fields, "inliers") > 0,
      "no estimate of a rotation by %g from %d matches", motion->angle,
      int_field (fields, "matches"));

  double off = double_field (fields, "angle") - motion->angle;
  fail_unless (fabs (remainder (off, 360)) < 0.2, "%g degrees off", off);
  assert_field_near (fields, "scale", motion->scale, 0.01);
  assert_field_near (fields, "shift-x", motion->shift_x, 0.5);
  assert_field_near (fields, "shift-y", motion->shift_y, 0.5);

  for (int i = 0; i < 4; i++) {
    double x = i & 1 ? frame.width - 0.5 : -0.5;
    double y = i & 2 ? frame.height - 0.5 : -0.5, point[] = { x, y };

    ref_move_point (motion, frame, point);
    furthest = MAX (furthest, hypot (point[0] - x, point[1] - y));
  }
  assert_field_near (fields, "displacement", furthest, 1.5);

  int n_numbers = 4 * int_field (fields, "inliers");
  ck_assert_int_eq (n_numbers, length_of (fields, "points"));
  for (int i = 0; i < n_numbers; i += 4) {
    double point[] = { matching_point_number (fields, i),
      matching_point_number (fields, i + 1) };

    ref_move_point (motion, frame, point);
    fail_unless (hypot (point[0] - matching_point_number (fields, i + 2),
                     point[1] - matching_point_number (fields, i + 3)) < 3);
  }
}

static void
check_moved_camera (const RefPicture *scene, const RefPicture *unrelated)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) flat = ref_picture_new (&scene->info);

  ref_picture_fill_component (flat, 0, 90);
  assert_no_estimate (rig_measure (rig, scene));
  assert_no_estimate (rig_measure (rig, unrelated));
  assert_no_estimate (rig_measure (rig, flat));
  for (gsize i = 0; i < G_N_ELEMENTS (motions); i++)
    check_motion (rig, scene, &motions[i], evening);
}

TEST (test_moved_camera)
{
  g_autoptr (RefPicture) scene = matching_new_scene (0),
                         unrelated = matching_new_scene (1);

  check_moved_camera (scene, unrelated);
}

/* The frame has two cars. */
TEST_IF (test_moved_camera_on_a_photograph, can_play_cars ())
{
  g_autoptr (RefPicture) photograph = read_car_frame (204);
  g_autoptr (RefPicture) unrelated = ref_picture_new (&photograph->info);

  scene_draw_shapes (unrelated);
  check_moved_camera (photograph, unrelated);
}

/* No corner of this scene has a contrast of more than 20 sample values. */
TEST (test_moved_camera_at_night)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) scene = matching_new_scene (1);
  g_autoptr (RefPicture) first = ref_picture_copy (scene);

  matching_dim (first, night.gain, night.noise, 2);
  assert_no_estimate (rig_measure (rig, first));
  for (gsize i = 0; i < G_N_ELEMENTS (motions); i++)
    check_motion (rig, scene, &motions[i], night);
}

TEST (test_unrelated_dim_pictures_give_no_estimate)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch", NULL);

  for (int i = 0; i < 12; i++) {
    g_autoptr (RefPicture) in = matching_new_scene (i);

    /* Every third picture is only the noise of a covered camera. */
    matching_dim (in, i % 3 == 2 ? 0 : night.gain, 3, i);

    GstStructure *fields = rig_measure (rig, in);
    ck_assert_int_gt (int_field (fields, "features"), 500);
    assert_no_estimate (fields);
  }
}

#define MAX_SHIFT 16

/* The top third is a shore of low contrast, and the rest is water that glitters
 * differently in each frame. The view moves right and down by @shift pixels. */
static RefPicture *
new_lake (CfRect frame, int shift, guint32 seed)
{
  g_autoptr (RefPicture) shore = picture_new_noise (
      FORMAT (GRAY8), (frame.width + MAX_SHIFT) / 3 + 1, frame.height / 3, 1);
  RefPicture *lake =
      picture_new_noise (FORMAT (GRAY8), frame.width, frame.height, 2 + seed);

  for (int y = 0; y < frame.height / 3 + shift; y++) {
    for (int x = 0; x < frame.width; x++) {
      int u = x + MAX_SHIFT - shift, v = y + MAX_SHIFT - shift;

      REF_SAMPLE (lake, 0, x, y) =
          REF_SAMPLE (shore, 0, u / 3, v / 3) / 8 + (u * v) % 3;
    }
  }
  return lake;
}

static const CfRect lakes[] = { { 0, 0, 320, 240 }, { 0, 0, 1920, 1080 } };

/* The water has thousands of corners that are stronger than any on the
 * shore. */
TEST_EACH (test_water_does_not_take_all_features, frame, lakes)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) first = new_lake (frame, 0, 0);

  assert_no_estimate (rig_measure (rig, first));
  for (int shift = 0; shift <= MAX_SHIFT; shift += 8) {
    g_autoptr (RefPicture) in = new_lake (frame, shift, 1 + shift);
    g_autoptr (GstStructure) fields = rig_measure (rig, in);

    ck_assert_int_gt (int_field (fields, "inliers"), 0);
    assert_field_near (fields, "shift-x", shift, 0.5);
    assert_field_near (fields, "shift-y", shift, 0.5);
    assert_field_near (fields, "displacement", shift * G_SQRT2, 1);
  }
}

/* The cars have more corners than the road, and move by up to 20 pixels. */
TEST_IF (test_traffic_is_not_taken_for_shake, can_play_cars ())
{
  g_autoptr (Watch) watch = watch_cars ("cudamatch");
  int n_estimates = 0;

  while (watch_pull (watch)) {
    g_autoptr (GstStructure) fields =
        inbox_take_named (watch->pipeline->inbox, "cudamatch");

    if (int_field (fields, "inliers") > 0) {
      assert_field_near (fields, "displacement", 0, 2);
      n_estimates++;
    }
  }
  ck_assert_int_gt (n_estimates, N_CAR_FRAMES * 4 / 5);
}

/* A picture that repeats matches itself at every period. */
TEST (test_a_fence_gives_no_false_estimate)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch", NULL);
  g_autoptr (RefPicture) tile = picture_new_noise (FORMAT (GRAY8), 24, 24, 1);

  for (int frame = 0; frame < 6; frame++) {
    g_autoptr (RefPicture) in = matching_new_scene (1);

    scene_draw_noise (in, 3, frame);
    for (int i = 0; i < SCENE_WIDTH * SCENE_HEIGHT; i++)
      in->component[0].samples[i] +=
          REF_SAMPLE (tile, 0, i % SCENE_WIDTH % 24, i / SCENE_WIDTH % 24) / 2 -
          64;

    g_autoptr (GstStructure) fields = rig_measure (rig, in);
    if (int_field (fields, "inliers") > 0)
      assert_field_near (fields, "displacement", 0, 1);
  }
}
