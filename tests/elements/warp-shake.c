/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests move a scene along a known path, and follow a spot in it through
 * the stabiliser. */
#include "tests/reference/match.h"
#include "tests/support/matching.h"

#include <math.h>

#define PERIOD (GST_SECOND / 25)
#define SPOT_X 240
#define SPOT_Y 180
#define SPOT_RADIUS 30

typedef struct {
  double x, y;
} Point;

/* The spot is white on a black square. No other pixel is brighter than 127. */
static RefPicture *
new_scene (void)
{
  RefPicture *scene = matching_new_scene (1);

  for (int y = 0; y < SCENE_HEIGHT; y++) {
    for (int x = 0; x < SCENE_WIDTH; x++) {
      double distance = hypot (x - SPOT_X, y - SPOT_Y);

      REF_SAMPLE (scene, 0, x, y) = distance < SPOT_RADIUS
          ? 255 * (1 - distance / SPOT_RADIUS)
          : REF_SAMPLE (scene, 0, x, y) * 0.5;
    }
  }
  return scene;
}

/* Films the scene, and returns how far the spot then lies from its place. */
static Point
find_spot (
    Rig *rig, const RefPicture *scene, RefMotion motion, GstClockTime time)
{
  g_autoptr (RefPicture) in = ref_move_picture (scene, &motion);
  g_autoptr (GstBuffer) buffer = rig_feed_at (rig, in, time, PERIOD);
  g_autoptr (RefPicture) out = rig_read (rig, buffer);
  double x = 0, y = 0, total = 0,
         scale = (double) SCENE_WIDTH / out->info.width;

  for (int row = 0; row < out->info.height; row++) {
    for (int column = 0; column < out->info.width; column++) {
      int weight = MAX (REF_SAMPLE (out, 0, column, row) - 140, 0);

      x += weight * (column + 0.5);
      y += weight * (row + 0.5);
      total += weight;
    }
  }
  fail_unless (total > 0, "the spot has left the picture");
  return (Point){ scale * x / total - 0.5 - SPOT_X,
    scale * y / total - 0.5 - SPOT_Y };
}

static RefMotion
shake (int frame)
{
  return (RefMotion){ sin (1.7 * frame), 1, 6 * sin (frame),
    5 * sin (2.3 * frame) };
}

#define MATCH "cudamatch post-messages=false max-features=300"

static const char *const locks[] = {
  MATCH " reference=first ! cudawarp stabilize=lock",
  MATCH " ! cudawarp stabilize=lock",
  MATCH " reference=first ! cudarescale ! video/x-raw,width=240,height=180 ! "
        "cudawarp stabilize=lock",
};

TEST_EACH (test_lock_holds_the_first_view, line, locks)
{
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) scene = new_scene ();

  for (int i = 0; i < 8; i++) {
    RefMotion motion = shake (i);

    motion.shift_x += 3 * i;
    Point spot = find_spot (rig, scene, motion, i * PERIOD);
    fail_unless (hypot (spot.x, spot.y) < 0.5, "frame %d is off by (%g, %g)", i,
        spot.x, spot.y);
  }
}

TEST (test_lock_outlasts_a_change_of_size)
{
  g_autoptr (Rig) rig =
      rig_new (MATCH " reference=first ! cudawarp stabilize=lock", NULL);
  g_autoptr (RefPicture) scene = new_scene ();
  g_autoptr (RefPicture) half =
      process ("cudarescale", scene, "video/x-raw,width=240,height=180");

  gst_buffer_unref (rig_feed_at (rig, half, 0, PERIOD));
  g_autoptr (RefPicture) moved =
      ref_move_picture (half, &(RefMotion){ 0, 1, 6 });
  gst_buffer_unref (rig_feed_at (rig, moved, PERIOD, PERIOD));
  for (int i = 2; i < 4; i++)
    g_assert_cmpfloat_with_epsilon (
        find_spot (rig, scene, (RefMotion){ 0, 1, 6 * i }, i * PERIOD).x, 0,
        0.7);
}

TEST (test_set_reference_locks_a_new_view)
{
  g_autoptr (Rig) rig = rig_new (locks[0], NULL);
  g_autoptr (RefPicture) scene = new_scene ();

  find_spot (rig, scene, (RefMotion){ 0, 1 }, 0);
  find_spot (rig, scene, (RefMotion){ 0, 1, 9 }, PERIOD);
  g_signal_emit_by_name (rig->first, "set-reference");
  find_spot (rig, scene, (RefMotion){ 0, 1, 20 }, 2 * PERIOD);
  g_assert_cmpfloat_with_epsilon (
      find_spot (rig, scene, (RefMotion){ 0, 1, 5 }, 3 * PERIOD).x, 20, 0.5);
}

static const struct {
  const char *line;
  gboolean has_timestamps;
} smooths[] = {
  { MATCH " ! cudawarp stabilize=smooth smoothing=0.6", TRUE },
  { MATCH " reference=first ! cudawarp stabilize=smooth smoothing=0.6", FALSE },
};

TEST_EACH (test_smooth_keeps_a_pan, row, smooths)
{
  g_autoptr (Rig) rig = rig_new (row.line, NULL);
  g_autoptr (RefPicture) scene = new_scene ();

  /* The view has caught up with the pan after two seconds. */
  for (int i = 0; i < 60; i++) {
    RefMotion motion = shake (i);

    motion.shift_x += i;
    Point spot = find_spot (rig, scene, motion,
        row.has_timestamps ? (GstClockTime) i * PERIOD : GST_CLOCK_TIME_NONE);
    fail_unless (i < 52 || hypot (spot.x - i, spot.y) < 0.8,
        "frame %d is off by (%g, %g)", i, spot.x - i, spot.y);
  }
}

TEST (test_the_view_stays_near_a_fast_pan)
{
  g_autoptr (Rig) rig =
      rig_new (MATCH " ! cudawarp stabilize=smooth smoothing=100", NULL);
  g_autoptr (RefPicture) scene = new_scene ();
  Point spot = { 0 };

  for (int i = 0; i <= 6; i++)
    spot = find_spot (rig, scene, (RefMotion){ 0, 1, 20 * i }, i * PERIOD);
  g_assert_cmpfloat_with_epsilon (
      spot.x, 120 - hypot (SCENE_WIDTH, SCENE_HEIGHT) / 10, 2);
}

static const char *const unmeasured[] = { "cudawarp stabilize=smooth",
  "cudamatch interval=1000000000 ! cudawarp stabilize=lock" };

TEST_EACH (test_a_frame_without_a_measurement, line, unmeasured)
{
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 32, 16, 1);

  for (int i = 0; i < 2; i++) {
    g_autoptr (RefPicture) out = rig_process (rig, in);

    assert_picture (in, out, 0, "without motion");
  }
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "put cudamatch before");
}
