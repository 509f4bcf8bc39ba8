/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests run cudamotion with its defaults, on footage and drawn scenes. */
#include "tests/support/footage.h"
#include "tests/support/scenes.h"

#include <math.h>

#define SIDE 28

static gboolean
is_within (int frame, const int (*ranges)[2], int n_ranges)
{
  for (int i = 0; i < n_ranges; i++) {
    if (frame >= ranges[i][0] && frame <= ranges[i][1])
      return TRUE;
  }
  return FALSE;
}

/* The exposure swings, and the camera shakes. The frames are model-labelled. */
TEST_IF (test_cars, can_play_cars ())
{
  static const int busy[][2] = { { 62, 102 }, { 188, 224 }, { 320, 344 } };
  static const int empty[][2] = { { 0, 52 }, { 112, 176 }, { 236, 310 },
    { 352, 376 } };
  g_autoptr (Watch) watch = watch_cars ("cudamotion");
  int n_busy = 0, n_right = 0, n_empty = 0, n_false = 0;

  for (int i = 0; i < N_CAR_FRAMES; i++) {
    fail_unless (watch_pull (watch));

    g_autoptr (GstStructure) fields =
        inbox_take_named (watch->pipeline->inbox, "cudamotion");
    int count = int_field (fields, "count");

    fail_if (boolean_field (fields, "scene-change"));
    if (is_within (i, busy, G_N_ELEMENTS (busy))) {
      n_busy++;
      /* Two cars pass each other in the second stretch. */
      n_right += count == (is_within (i, &busy[1], 1) ? 2 : 1);
    } else if (is_within (i, empty, G_N_ELEMENTS (empty))) {
      n_empty++;
      n_false += count > 0;
    }
  }
  fail_if (watch_pull (watch));
  fail_unless (n_right >= 0.98 * n_busy, "%d of %d", n_right, n_busy);
  fail_unless (n_false <= 0.03 * n_empty, "%d of %d", n_false, n_empty);
}

/* The exposure drifts, and jumps by a fifth. The camera shakes by @jitter
 * pixels either way. @noise is centred on 128, and is twice as high as @scene.
 */
static RefPicture *
shoot (const RefPicture *scene, const RefPicture *noise, int jitter, int frame,
    CfRect object)
{
  RefPicture *picture = ref_picture_copy (scene);
  int width = picture->info.width, height = picture->info.height;
  int dx = lrint (jitter * sin (frame * 2.1));
  int dy = lrint (jitter * sin (frame * 1.3));
  double gain = (1 + 0.1 * sin (frame / 7.0)) * (frame / 12 % 2 ? 1.2 : 1);

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      gboolean is_object = x >= object.x && x < object.x + object.width &&
          y >= object.y && y < object.y + object.height;
      int value = gain *
              REF_SAMPLE (scene, 0, CLAMP (x + dx, 0, width - 1),
                  CLAMP (y + dy, 0, height - 1)) +
          45 * is_object + REF_SAMPLE (noise, 0, x, y + frame * 37 % height) -
          128;

      REF_SAMPLE (picture, 0, x, y) = CLAMP (value, 0, 255);
    }
  }
  return picture;
}

/* Returns whether the intersection of the two is at least half their union. */
static gboolean
overlaps_by_half (const GstStructure *blob, CfRect object)
{
  int x = int_field (blob, "x"), width = int_field (blob, "width");
  int y = int_field (blob, "y"), height = int_field (blob, "height");
  int across = MIN (x + width, object.x + SIDE) - MAX (x, object.x);
  int down = MIN (y + height, object.y + SIDE) - MAX (y, object.y);

  return 3 * MAX (across, 0) * MAX (down, 0) >= width * height + SIDE * SIDE;
}

static void
check_small_object (const RefPicture *scene, int jitter, int n_crossing)
{
  const int n_still = 26;
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) noise = ref_picture_new_format (
      FORMAT (GRAY8), scene->info.width, 2 * scene->info.height);
  int n_found = 0;

  scene_draw_noise (noise, 6, 1);
  for (int i = 0; i < n_still + n_crossing; i++) {
    CfRect object = { 15 * (i - n_still), 3 * i, i < n_still ? 0 : SIDE, SIDE };
    g_autoptr (RefPicture) picture = shoot (scene, noise, jitter, i, object);

    g_autoptr (GstStructure) fields = rig_measure (rig, picture);
    int count = int_field (fields, "count");

    fail_if (boolean_field (fields, "scene-change"));
    fail_if (i < n_still && count > 0, "a box in frame %d", i);
    n_found +=
        count == 1 && overlaps_by_half (item_of (fields, "blobs", 0), object);
  }
  fail_unless (n_found >= 0.9 * n_crossing, "%d of %d", n_found, n_crossing);
}

/* The frame has two cars in it. */
TEST_IF (test_small_object_on_a_photograph, can_play_cars ())
{
  g_autoptr (RefPicture) photograph = read_car_frame (208);

  check_small_object (photograph, 0, 40);
}

static int
count_square (const char *line, int x)
{
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) scene =
      ref_picture_new_format (FORMAT (GRAY8), 1920, 240);

  scene_draw_noise (scene, 3, 1);
  gst_structure_free (rig_measure (rig, scene));
  picture_fill_rect (scene, 0, (CfRect){ x, 100, SIDE, SIDE }, 255);

  g_autoptr (GstStructure) fields = rig_measure (rig, scene);
  return int_field (fields, "count");
}

/* Such a sliver appears when a mount drifts and a lane mark comes into view. */
TEST (test_a_sliver_at_the_edge_is_no_object)
{
  assert_equals_int (count_square ("cudamotion", 0), 0);
  assert_equals_int (count_square ("cudamotion", 40), 1);
  assert_equals_int (count_square ("cudamotion min-area=128", 0), 1);
}

TEST (test_a_shaking_mount_is_no_motion)
{
  g_autoptr (RefPicture) scene =
      scene_new (FORMAT (GRAY8), 640, 360, scene_draw_shapes);

  check_small_object (scene, 3, 0);
}

/* The scenes below have this size, and run at 10 frames a second. */
#define WIDTH 384
#define HEIGHT 216

/* Returns a pattern with detail at several scales, from 40 to 160. */
static int
ground (int x, int y)
{
  return 100 + lrint (30 * sin (x / 23.0) * cos (y / 17.0)) +
      ((x / 40 + y / 28) % 3 - 1) * 24 + (x / 6 * 7 + y / 5 * 3) % 13 - 6;
}

/* Returns the pattern times @gain, with noise that differs with @frame. */
static RefPicture *
draw_ground (GstVideoFormat format, double gain, int frame)
{
  RefPicture *picture = picture_new_flat (format, WIDTH, HEIGHT, 128);
  guint32 noise = frame;

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    noise = noise * 1664525 + 1013904223;
    REF_SAMPLE (picture, 0, i % WIDTH, i / WIDTH) =
        MIN (lrint (gain * ground (i % WIDTH, i / WIDTH)) + (noise >> 30), 255);
  }
  return picture;
}

/* Draws a chequered object, so that no part of it looks like a shadow. */
static void
draw_object (RefPicture *picture, CfRect box, int dark, int light)
{
  for (int y = box.y; y < box.y + box.height; y++) {
    for (int x = MAX (box.x, 0); x < MIN (box.x + box.width, WIDTH); x++)
      REF_SAMPLE (picture, 0, x, y) =
          ((x - box.x) / 8 + (y - box.y) / 8) % 2 ? dark : light;
  }
}

static int
count_boxes (Rig *rig, const RefPicture *picture)
{
  g_autoptr (GstStructure) fields = rig_measure (rig, picture);

  return int_field (fields, "count");
}

/* Returns whether there is one box, and each of its edges is within three cells
 * of the object's. */
static gboolean
finds_only (Rig *rig, const RefPicture *picture, CfRect object)
{
  g_autoptr (GstStructure) fields = rig_measure (rig, picture);

  if (int_field (fields, "count") != 1)
    return FALSE;

  const GstStructure *blob = item_of (fields, "blobs", 0);
  int left = int_field (blob, "x") - object.x;
  int top = int_field (blob, "y") - object.y;
  return ABS (left) <= 12 && ABS (top) <= 12 &&
      ABS (left + int_field (blob, "width") - object.width) <= 12 &&
      ABS (top + int_field (blob, "height") - object.height) <= 12;
}

/* The object stands in a doorway of its own size, so the place that it leaves
 * has as much outline as it had itself. */
TEST (test_a_ghost_with_an_outline_is_outvoted)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  const CfRect door = { 160, 64, 48, 96 };

  for (int i = 0; i < 40; i++) {
    g_autoptr (RefPicture) picture = draw_ground (FORMAT (GRAY8), 1, i);

    picture_fill_rect (picture, 0, door, i < 10 ? 20 : 190);

    int count = count_boxes (rig, picture);
    if (i == 10 || i >= 25)
      fail_unless (count == (i == 10), "%d boxes in frame %d", count, i);
  }
}

/* Dark leaves swing before a bright sky. A white object then passes them. */
TEST (test_leaves_have_no_box_but_hide_no_object)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  int n_false = 0, n_found = 0;

  for (int i = 0; i < 220; i++) {
    g_autoptr (RefPicture) picture = draw_ground (FORMAT (GRAY8), 1, i);
    g_autoptr (GRand) tree = g_rand_new_with_seed (1);
    CfRect object = { 100 + 6 * (i - 200), 50, 48, 64 };

    picture_fill_rect (picture, 0, (CfRect){ 80, 20, 220, 130 }, 170);
    for (int leaf = 0; leaf < 120; leaf++) {
      double swing = 7 * sin (i * g_rand_double_range (tree, 0.6, 1.4) + leaf);
      int x = g_rand_int_range (tree, 90, 280) + lrint (swing);
      int y = g_rand_int_range (tree, 30, 130) + lrint (swing / 2);

      picture_fill_rect (picture, 0, (CfRect){ x, y, 10, 10 }, 60);
    }
    if (i >= 200) {
      draw_object (picture, object, 235, 255);
      n_found += finds_only (rig, picture, object);
    } else {
      n_false += count_boxes (rig, picture) > 0 && i >= 150;
    }
  }
  fail_unless (n_false <= 5, "%d of 50 frames have a box", n_false);
  fail_unless (n_found >= 18, "%d of 20", n_found);
}

TEST (test_a_box_leaves_out_a_hard_shadow)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);

  for (int i = 0; i < 30; i++) {
    g_autoptr (RefPicture) picture = draw_ground (FORMAT (GRAY8), 1.3, i);
    CfRect car = { 200, 9 * (i - 14), 56, 56 };

    if (i < 15) {
      assert_equals_int (count_boxes (rig, picture), 0);
      continue;
    }
    for (int k = 0; k < 120 * 20; k++)
      REF_SAMPLE (picture, 0, 80 + k % 120, car.y + 36 + k / 120) *= 0.42;
    draw_object (picture, car, 10, 250);
    fail_unless (finds_only (rig, picture, car), "frame %d", i);
  }
}

/* Returns cudamotion's fields for the first frame that shows @objects. */
static GstStructure *
measure_new_objects (const CfRect *objects, int count)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) picture = draw_ground (FORMAT (GRAY8), 1, 0);

  gst_structure_free (rig_measure (rig, picture));
  for (int i = 0; i < count; i++)
    draw_object (picture, objects[i], 0, 255);
  return rig_measure (rig, picture);
}

/* Each pair has a strip of ground between its two objects. The boxes of the
 * last pair overlap, but neither lies beside or above the other. */
static const struct {
  CfRect parts[4];
} neighbours[] = {
  { { { 100, 40, 48, 40 }, { 100, 88, 48, 40 } } },
  { { { 100, 40, 48, 40 }, { 156, 40, 48, 40 } } },
  { { { 100, 40, 64, 16 }, { 100, 40, 16, 64 }, { 124, 108, 64, 16 },
      { 172, 64, 16, 60 } } },
};

TEST_EACH (test_neighbours_keep_their_own_boxes, pair, neighbours)
{
  g_autoptr (GstStructure) fields = measure_new_objects (pair.parts, 4);

  assert_equals_int (int_field (fields, "count"), 2);
}

TEST (test_a_small_hole_in_an_object_is_filled)
{
  static const CfRect ring[] = { { 100, 40, 48, 20 }, { 100, 68, 48, 20 },
    { 100, 40, 20, 48 }, { 128, 40, 20, 48 } };
  g_autoptr (GstStructure) fields = measure_new_objects (ring, 4);

  assert_equals_int (int_field (item_of (fields, "blobs", 0), "area"), 48 * 48);
}

/* So thin a patch would have to travel first, if it were all in view. */
TEST_EACH (test_an_object_gets_its_box_as_it_enters, top, ((int[]){ 0, 40 }))
{
  g_autoptr (GstStructure) fields =
      measure_new_objects (&(CfRect){ 100, top, 48, 8 }, 1);

  assert_equals_int (int_field (fields, "count"), top == 0);
}

/* Cars have just passed over the whole road when a lorry shades its verge. The
 * verge alone must not decide the exposure. */
TEST (test_a_busy_road_is_clean_after_a_lorry)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);

  for (int i = 0; i < 100; i++) {
    g_autoptr (RefPicture) picture = draw_ground (FORMAT (GRAY8), 1.3, i);

    if (i >= 60 && i < 80)
      draw_object (picture, (CfRect){ i % 4 * 96, 0, 96, 184 }, 10, 250);
    for (int k = 0; i >= 72 && i < 80 && k < WIDTH * 28; k++)
      REF_SAMPLE (picture, 0, k % WIDTH, 188 + k / WIDTH) *= 0.7;

    g_autoptr (GstStructure) fields = rig_measure (rig, picture);
    if (i >= 80) {
      fail_unless (
          double_field (fields, "moving-fraction") == 0, "frame %d", i);
      assert_has (fields, "cudamotion,count=0,scene-change=false");
    }
  }
}

/* A lamp multiplies the brightness of what it lights, and its glare adds to
 * it. */
static const struct {
  double gain, glare;
} beams[] = { { 3, 0 }, { 0, 120 }, { 2, 90 } };

TEST_EACH (test_a_sweeping_beam_is_no_object, beam, beams)
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);

  for (int i = 0; i < 60; i++) {
    g_autoptr (RefPicture) picture = draw_ground (FORMAT (GRAY8), 0.4, i);
    double center = (i - 20) * (WIDTH + 200) / 30.0 - 100;

    for (int k = 0; k < WIDTH * HEIGHT; k++) {
      int x = k % WIDTH, y = k / WIDTH;
      guint16 *value = &REF_SAMPLE (picture, 0, x, y);
      double light =
          exp (-pow ((x - center) / 45, 2) - pow ((y - 120) / 80.0, 2));

      *value = MIN (*value + light * (beam.gain * *value + beam.glare), 255);
    }
    fail_if (count_boxes (rig, picture) > 0, "a box in frame %d", i);
  }
}

TEST_EACH (test_rain_has_no_box_but_hides_no_object, width, ((int[]){ 1, 2 }))
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  int n_found = 0;

  for (int i = 0; i < 100; i++) {
    g_autoptr (RefPicture) picture = draw_ground (FORMAT (GRAY8), 0.4, i);
    CfRect walker = { 8 * (i - 70), 80, 32, 72 };

    for (int k = 0; i >= 10 && k < 30; k++) {
      CfRect streak = { g_rand_int_range (random, 0, WIDTH - width), 0, width };

      streak.y = g_rand_int_range (random, 0, HEIGHT - 40);
      streak.height = g_rand_int_range (random, 15, 40);
      picture_fill_rect (picture, 0, streak, 160);
    }
    if (i < 70) {
      fail_if (count_boxes (rig, picture) > 0, "a box in frame %d", i);
    } else {
      draw_object (picture, walker, 150, 220);
      n_found += count_boxes (rig, picture) == 1 && i >= 80;
    }
  }
  fail_unless (n_found >= 19, "%d of 20", n_found);
}

/* The hedge is dark by day, and bright in infrared. */
TEST (test_a_switch_to_infrared_is_a_scene_change)
{
  static const double flash[] = { 2.4, 1.9, 1.5, 1.2 };
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);

  for (int i = 0; i < 60; i++) {
    gboolean is_infrared = i / 20 == 1;
    double gain = i >= 20 && i % 20 < 4 ? flash[i % 20] : 1;
    g_autoptr (RefPicture) picture = draw_ground (FORMAT (Y444), gain, i);

    picture_fill_rect (picture, 0, (CfRect){ 40, 60, 100, 60 },
        MIN (gain * (is_infrared ? 200 : 50), 255));
    for (int c = 1; c < 3; c++) {
      ref_picture_fill_component (picture, c, 128);
      if (!is_infrared)
        picture_fill_rect (picture, c, (CfRect){ 0, 0, WIDTH, 80 }, 118);
    }

    g_autoptr (GstStructure) fields = rig_measure (rig, picture);
    fail_if (int_field (fields, "count") > 0, "a box in frame %d", i);
    if (i % 20 == 0 || i % 20 > 4)
      assert_equals_int (
          boolean_field (fields, "scene-change"), i == 20 || i == 40);
  }
}

/* Both patches are too small to get a box at once. */
TEST_EACH (test_a_small_patch_must_travel_or_persist, speed, ((int[]){ 0, 4 }))
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);

  for (int i = -60; i < 25; i++) {
    g_autoptr (RefPicture) picture = draw_ground (FORMAT (GRAY8), 1, i);

    if (i >= 0)
      picture_fill_rect (
          picture, 0, (CfRect){ 100 + speed * i, 100, 12, 12 }, 255);

    int count = count_boxes (rig, picture);
    fail_unless (count == (i >= (speed ? 2 : 20)), "%d in frame %d", count, i);
  }
}

/* The body is 15 K warmer, at 100 and at 25 sample values for each kelvin. The
 * sensor drifts meanwhile. */
TEST_EACH_IF (test_a_warm_body, warmth, ((int[]){ 1500, 375 }),
    check_have_media (THERMAL))
{
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) scene = read_thermal_frame ();
  guint32 noise = 1;

  for (int i = 0; i < 50; i++) {
    g_autoptr (RefPicture) picture = ref_picture_copy (scene);
    CfRect body = { 8 * (i - 18), 60, 24, i < 20 ? 0 : 56 };

    for (int k = 0; k < 320 * 240; k++) {
      int x = k % 320 - body.x, y = k / 320 - body.y;

      noise = noise * 1664525 + 1013904223;
      REF_SAMPLE (picture, 0, k % 320, k / 320) += 2 * i + (noise >> 28) +
          warmth * (x >= 0 && x < body.width && y >= 0 && y < body.height);
    }
    fail_unless (i < 20 ? count_boxes (rig, picture) == 0
                        : finds_only (rig, picture, body),
        "frame %d", i);
  }
}
