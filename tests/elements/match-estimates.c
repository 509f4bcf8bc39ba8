/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How well cudamatch tells a camera's movement, and what does not fool it. */
#include "tests/reference/match.h"
#include "tests/support/matching.h"
#include "tests/support/scenes.h"
#include "tests/support/watch.h"

#include <math.h>

#define HAVE_CARS \
  (check_have_media (CARS) && check_have_elements ("decodebin avdec_h264"))

static void
dim_and_add_noise (RefPicture *picture)
{
  g_autoptr (RefPicture) noise = ref_picture_new (&picture->info);

  scene_draw_noise (noise, 4, 1);
  for (int i = 0; i < picture->info.width * picture->info.height; i++) {
    guint16 *code = &picture->component[0].codes[i];

    *code = CLAMP (*code * 3 / 4 + noise->component[0].codes[i] - 128, 0, 255);
  }
}

static const RefMotion motions[] = { { 0, 1, 17.3, -8.6 }, { 3, 1, -40, 0 },
  { -31, 1.1, 5, 12 }, { 90, 1, 0, 0 }, { 137, 1 / 1.1, -9, 4 },
  { 180, 1.1, 20, -10 } };

static void
check_motion (Rig *rig, const RefPicture *scene, const RefMotion *motion)
{
  CfRect frame = { 0, 0, scene->info.width, scene->info.height };
  g_autoptr (RefPicture) moved = ref_move_picture (scene, motion);
  double furthest = 0;

  dim_and_add_noise (moved);
  g_autoptr (GstStructure) fields = matching_measure (rig, moved);
  fail_unless (int_field (fields, "inliers") > 0,
      "no estimate of a turn by %g from %d matches", motion->angle,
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
  ck_assert_int_eq (n_numbers,
      gst_value_array_get_size (gst_structure_get_value (fields, "points")));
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
  assert_no_estimate (matching_measure (rig, scene));
  assert_no_estimate (matching_measure (rig, unrelated));
  assert_no_estimate (matching_measure (rig, flat));
  for (gsize i = 0; i < G_N_ELEMENTS (motions); i++)
    check_motion (rig, scene, &motions[i]);
}

TEST (test_moved_camera)
{
  g_autoptr (RefPicture) scene = matching_new_scene (0),
                         unrelated = matching_new_scene (1);

  check_moved_camera (scene, unrelated);
}

static Watch *
watch_cars (const char *line)
{
  g_autofree char *path = check_media_path (CARS);
  g_autofree char *source = g_strdup_printf (
      "filesrc location=\"%s\" ! qtdemux ! avdec_h264 max-threads=1", path);
  Watch *watch = watch_prepare (source, line);

  pipeline_set_state (watch->pipeline, GST_STATE_PLAYING);
  return watch;
}

/* The frame has two cars. */
TEST_IF (test_moved_camera_on_a_photograph, HAVE_CARS)
{
  g_autoptr (Watch) watch = watch_cars ("cudagray ! video/x-raw,format=GRAY8");

  for (int i = 0; i <= 204; i++)
    fail_unless (watch_pull (watch));

  g_autoptr (RefPicture) unrelated = ref_picture_new (&watch->out->info);
  scene_draw_shapes (unrelated);
  check_moved_camera (watch->out, unrelated);
}

/* The cars have more corners than the road, and move by up to 20 pixels. */
TEST_IF (test_traffic_is_not_taken_for_shake, HAVE_CARS)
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
      in->component[0].codes[i] +=
          REF_CODE (tile, 0, i % SCENE_WIDTH % 24, i / SCENE_WIDTH % 24) / 2 -
          64;

    g_autoptr (GstStructure) fields = matching_measure (rig, in);
    if (int_field (fields, "inliers") > 0)
      assert_field_near (fields, "displacement", 0, 1);
  }
}
