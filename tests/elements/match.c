/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudamatch, and what cudaoverlay draws of it. */
#include "tests/reference/match.h"
#include "tests/support/scenes.h"
#include "tests/support/watch.h"

#include <math.h>

#define WIDTH 480
#define HEIGHT 360
#define DOT 0x3ddc84
#define HAVE_CARS \
  (check_have_media (CARS) && check_have_elements ("decodebin avdec_h264"))

/* Shapes, over a grain that gives every part of the picture corners. */
static RefPicture *
new_scene (guint32 seed)
{
  g_autoptr (RefPicture) grain =
      picture_new_noise (FORMAT (GRAY8), WIDTH / 3, HEIGHT / 3, seed);
  RefPicture *scene = ref_picture_new_format (FORMAT (GRAY8), WIDTH, HEIGHT);

  if (seed == 0)
    scene_draw_shapes (scene);
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++)
      REF_CODE (scene, 0, x, y) +=
          REF_CODE (grain, 0, x / 3, y / 3) / 5 + (x * y) % 3;
  }
  return scene;
}

static GstStructure *
measure (Rig *rig, const RefPicture *picture)
{
  gst_buffer_unref (rig_feed (rig, picture));
  return inbox_take_named (rig->inbox, "cudamatch");
}

static GstStructure *
measure_shifted (Rig *rig, const RefPicture *scene, int x, int y)
{
  g_autoptr (RefPicture) moved =
      ref_move_picture (scene, &(RefMotion){ 0, 1, x, y });

  return measure (rig, moved);
}

static void
assert_near (
    const GstStructure *fields, const char *name, double value, double within)
{
  fail_unless (fabs (double_field (fields, name) - value) <= within,
      "%s is %g, not %g", name, double_field (fields, name), value);
}

/* These take @fields. */
static void
assert_shift (GstStructure *fields, double x, double y)
{
  assert_near (fields, "shift-x", x, 0.1);
  assert_near (fields, "shift-y", y, 0.1);
  assert_near (fields, "displacement", hypot (x, y), 0.3);
  gst_structure_free (fields);
}

static void
assert_no_estimate (GstStructure *fields)
{
  static const char *const names[] = { "angle", "scale", "shift-x", "shift-y",
    "displacement" };

  ck_assert_int_eq (int_field (fields, "inliers"), 0);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    fail_if (gst_structure_has_field (fields, names[i]));
  gst_structure_free (fields);
}

/* Number @index of all in the field. */
static int
point_number (const GstStructure *fields, int index)
{
  return g_value_get_int (gst_value_array_get_value (
      gst_structure_get_value (fields, "points"), index));
}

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
  g_autoptr (GstStructure) fields = measure (rig, moved);
  fail_unless (int_field (fields, "inliers") > 0,
      "no estimate of a turn by %g from %d matches", motion->angle,
      int_field (fields, "matches"));

  double off = double_field (fields, "angle") - motion->angle;
  fail_unless (fabs (remainder (off, 360)) < 0.2, "%g degrees off", off);
  assert_near (fields, "scale", motion->scale, 0.01);
  assert_near (fields, "shift-x", motion->shift_x, 0.5);
  assert_near (fields, "shift-y", motion->shift_y, 0.5);

  for (int i = 0; i < 4; i++) {
    double x = i & 1 ? frame.width - 0.5 : -0.5;
    double y = i & 2 ? frame.height - 0.5 : -0.5, point[] = { x, y };

    ref_move_point (motion, frame, point);
    furthest = MAX (furthest, hypot (point[0] - x, point[1] - y));
  }
  assert_near (fields, "displacement", furthest, 1.5);

  int n_numbers = 4 * int_field (fields, "inliers");
  ck_assert_int_eq (n_numbers,
      gst_value_array_get_size (gst_structure_get_value (fields, "points")));
  for (int i = 0; i < n_numbers; i += 4) {
    double point[] = { point_number (fields, i), point_number (fields, i + 1) };

    ref_move_point (motion, frame, point);
    fail_unless (hypot (point[0] - point_number (fields, i + 2),
                     point[1] - point_number (fields, i + 3)) < 3);
  }
}

static void
check_moved_camera (const RefPicture *scene, const RefPicture *unrelated)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) flat = ref_picture_new (&scene->info);

  ref_picture_fill_component (flat, 0, 90);
  assert_no_estimate (measure (rig, scene));
  assert_no_estimate (measure (rig, unrelated));
  assert_no_estimate (measure (rig, flat));
  for (gsize i = 0; i < G_N_ELEMENTS (motions); i++)
    check_motion (rig, scene, &motions[i]);
}

TEST (test_moved_camera)
{
  g_autoptr (RefPicture) scene = new_scene (0), unrelated = new_scene (1);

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
      assert_near (fields, "displacement", 0, 2);
      n_estimates++;
    }
  }
  ck_assert_int_gt (n_estimates, N_CAR_FRAMES * 4 / 5);
}

TEST (test_previous_and_first)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch", NULL);
  g_autoptr (RefPicture) scene = new_scene (0);

  assert_no_estimate (measure (rig, scene));
  assert_shift (measure_shifted (rig, scene, 5, 0), 5, 0);
  assert_shift (measure_shifted (rig, scene, 8, -4), 3, -4);
  rig_set (rig, "reference=first max-features=300");
  assert_shift (measure_shifted (rig, scene, 9, -4), 1, 0);
  assert_shift (measure_shifted (rig, scene, 10, -4), 2, 0);
}

TEST (test_what_takes_a_new_reference)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) scene = new_scene (0);

  assert_no_estimate (measure (rig, scene));
  rig_set (rig, "interval=10000000000");
  fail_if (measure (rig, scene));
  g_signal_emit_by_name (rig->first, "set-reference");
  assert_no_estimate (measure_shifted (rig, scene, 10, 0));
  rig_set (rig, "interval=0");
  assert_shift (measure_shifted (rig, scene, 12, 0), 2, 0);

  rig_flush (rig);
  assert_no_estimate (measure_shifted (rig, scene, 20, 0));
  assert_shift (measure_shifted (rig, scene, 23, 0), 3, 0);

  scene->info.fps_n = 7;
  assert_no_estimate (measure (rig, scene));
  assert_shift (measure_shifted (rig, scene, 4, 0), 4, 0);

  rig_stop (rig);
  fail_unless (rig_start (rig));
  assert_no_estimate (measure (rig, scene));
}

TEST_EACH (test_every_format, format, all_formats)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch max-features=100", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (format, 97, 61, 1);
  g_autoptr (GArray) features =
      ref_find_features (in, NULL, 20, 100, cf_match_get_pattern ());

  assert_no_estimate (measure (rig, in));

  g_autoptr (GstBuffer) out = rig_feed (rig, in);
  const GstStructure *fields = gst_custom_meta_get_structure (
      gst_buffer_get_custom_meta (out, "GstCudaMatchMeta"));
  ck_assert_int_eq (int_field (fields, "features"), 100);
  ck_assert_int_eq (int_field (fields, "inliers"), 100);
  for (int i = 0; i < 100; i++) {
    const RefFeature *feature = &g_array_index (features, RefFeature, i);

    ck_assert_int_eq (point_number (fields, 4 * i + 2), feature->x);
    ck_assert_int_eq (point_number (fields, 4 * i + 3), feature->y);
  }
}

TEST (test_most_features)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch max-features=8192", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 400, 300, 1);

  assert_no_estimate (measure (rig, in));

  g_autoptr (GstStructure) fields = measure (rig, in);
  ck_assert_int_eq (int_field (fields, "features"), 8192);
  ck_assert_int_gt (int_field (fields, "inliers"), 8000);
}

/* A picture that repeats matches itself at every period. */
TEST (test_a_fence_gives_no_false_estimate)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch", NULL);
  g_autoptr (RefPicture) tile = picture_new_noise (FORMAT (GRAY8), 24, 24, 1);

  for (int frame = 0; frame < 6; frame++) {
    g_autoptr (RefPicture) in = new_scene (1);

    scene_draw_noise (in, 3, frame);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
      in->component[0].codes[i] +=
          REF_CODE (tile, 0, i % WIDTH % 24, i / WIDTH % 24) / 2 - 64;

    g_autoptr (GstStructure) fields = measure (rig, in);
    if (int_field (fields, "inliers") > 0)
      assert_near (fields, "displacement", 0, 1);
  }
}

static GstStructure *
copy_zone (const GstStructure *fields, int index)
{
  return gst_structure_copy (
      gst_value_get_structure (gst_value_array_get_value (
          gst_structure_get_value (fields, "zones"), index)));
}

/* The top left quarter stays, as a burnt-in caption does, and the rest moves.
 */
TEST (test_zones)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch reference=first", NULL);
  g_autoptr (RefPicture) scene = new_scene (0);
  g_autoptr (RefPicture) moved =
      ref_move_picture (scene, &(RefMotion){ 0, 1, 6, 8 });

  for (int y = 0; y < HEIGHT / 2; y++)
    memcpy (&REF_CODE (moved, 0, 0, y), &REF_CODE (scene, 0, 0, y), WIDTH);
  g_object_set (rig->first, "zones",
      "still,width=220,height=160; below,points=<0,200,480,200,240,360>;"
      "outside,x=600,width=9,height=9",
      NULL);
  assert_no_estimate (measure (rig, scene));

  g_autoptr (GstStructure) fields = measure (rig, moved);
  assert_shift (copy_zone (fields, 0), 0, 0);
  assert_shift (copy_zone (fields, 1), 6, 8);
  assert_no_estimate (copy_zone (fields, 2));

  g_object_set (rig->first, "zones",
      "still,width=220,height=160; caption,width=240,height=180,ignore=true",
      NULL);
  g_autoptr (GstStructure) without = measure (rig, moved);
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
  g_autoptr (RefPicture) scene = new_scene (0), unrelated = new_scene (1);
  g_autoptr (RefPicture) turned =
      ref_move_picture (scene, &(RefMotion){ 5, 1 });

  g_object_set (rig->first, "alarms",
      "knocked,field=displacement,above=20;"
      "lost,field=inliers,below=1,hold=0.1,release=0",
      NULL);
  for (int i = 0; i < 3; i++)
    gst_structure_free (measure (rig, i < 2 ? scene : turned));
  assert_alarm (rig, "knocked", TRUE);
  for (int i = 0; i < 2; i++)
    assert_no_estimate (measure (rig, unrelated));
  assert_alarm (rig, "lost", TRUE);
  assert_shift (measure (rig, scene), 0, 0);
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
  g_autoptr (RefPicture) scene = new_scene (0);
  g_autoptr (RefPicture) moved =
      ref_move_picture (scene, &(RefMotion){ 0, 1, 12, 0 });
  int n_checked = 0;

  assert_no_estimate (measure (rig, scene));

  g_autoptr (RefPicture) out = rig_process (rig, moved);
  g_autoptr (GstStructure) fields = inbox_take_named (rig->inbox, "cudamatch");
  for (int i = 0; i < int_field (fields, "inliers"); i++) {
    int x = 2 * (HEIGHT - 1 - point_number (fields, 4 * i + 3));
    int y = 2 * (point_number (fields, 4 * i + 2) - 40);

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
