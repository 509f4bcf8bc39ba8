/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudatrack follows what cudablobs finds in scenes whose truth is known. */
#include "tests/support/walkers.h"

#define TRACKER " ! cudatrack anchor=center lines=middle,points=<160,0,160,120>"
#define BLOBS "cudablobs post-messages=false"

static Walk *
new_scene (const char *line)
{
  Walk *walk = walk_new (line);

  walk->size = (Size){ 320, 120 };
  return walk;
}

static const struct {
  int size, speed, bar;
} bars[] = { { 20, 2, 40 }, { 20, 4, 30 }, { 20, 4, 90 }, { 30, 2, 60 },
  { 12, 9, 60 }, { 20, 1, 30 }, { 40, 1, 50 }, { 40, 3, 110 }, { 8, 1, 28 } };

/* The line is behind the bar. */
TEST_EACH (test_blobs_pass_behind_a_bar, scene, bars)
{
  g_autoptr (Walk) walk = new_scene (BLOBS TRACKER);
  int left = 160 - scene.bar / 2, right = left + scene.bar, size = scene.size;

  for (int travelled = 0; travelled < 280; travelled += scene.speed) {
    Walker parts[4];

    for (int i = 0; i < 2; i++) {
      int x = i ? 320 - size - travelled : travelled, start = MAX (x, right);

      parts[2 * i].box =
          (CfRect){ x, 10 + 60 * i, CLAMP (left - x, 0, size), size };
      parts[2 * i + 1].box =
          (CfRect){ start, 10 + 60 * i, MAX (x + size - start, 0), size };
    }
    walk_paint (walk, parts, 4);
  }
  assert_has (walk->results, "cudatrack, count=2, total=2");
  assert_has (item_of (walk->results, "lines", 0), "middle, in=1, out=1");
}

static const struct {
  int speed, other_size, offset;
} meetings[] = { { 4, 20, 0 }, { 4, 20, 10 }, { 1, 20, 5 }, { 2, 40, -10 },
  { 9, 30, 15 } };

/* The slowest pair is one blob for longer than max-lost. */
TEST_EACH (test_two_blobs_meet_and_part, scene, meetings)
{
  g_autoptr (Walk) walk = new_scene (
      BLOBS " ! cudatrack max-lost=0.5 lines=middle,points=<160,0,160,120>");
  int first_id = 0;

  for (int x = 40; x < 260; x += scene.speed) {
    walk_paint (walk,
        (Walker[]){ { { x, 40, 20, 20 } },
            { { 300 - x, 40 + scene.offset, scene.other_size,
                scene.other_size } } },
        2);
    if (x < 40 + 2 * scene.speed)
      continue;

    assert_has (walk->results, "cudatrack, count=2, total=2");
    for (int i = 0; i < 2; i++) {
      const GstStructure *object = item_of (walk->results, "objects", i);

      if (!first_id && int_field (object, "x") < 160)
        first_id = int_field (object, "id");
      assert_equals_int (double_field (object, "speed-x") > 0,
          int_field (object, "id") == first_id);
    }
  }
  assert_has (item_of (walk->results, "lines", 0), "middle, in=1, out=1");
}

TEST (test_a_blob_shivers_on_the_line)
{
  g_autoptr (Walk) walk = new_scene (BLOBS TRACKER);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < 300; i++)
    walk_paint (walk,
        &(Walker){ { MIN (100 + 2 * i, 150) + random_int (random, -4, 4), 40,
            20, 20 } },
        1);
  assert_has (walk->results, "cudatrack, count=1, total=1");
  assert_equals_string (walk_take_events (walk), "");
}

/* Two pieces of one object are two blobs at first. */
TEST (test_pieces_that_join_cross_once)
{
  g_autoptr (Walk) walk = new_scene (BLOBS TRACKER);

  for (int x = 0; x < 280; x += 3)
    walk_paint (walk,
        (Walker[]){
            { { x, 20, 20, x < 30 ? 26 : 30 } }, { { x, 50, 20, 30 } } },
        2);
  assert_equals_int (int_field (walk->results, "count"), 1);
  assert_has (item_of (walk->results, "lines", 0), "middle, in=1, out=0");
}

/* A car drives in from the top, and its blob stays joined to a patch there
 * until the car's centre is nearly on the line. */
TEST (test_a_blob_leaves_a_scrap_behind)
{
  g_autoptr (Walk) walk =
      walk_new ("cudatrack anchor=center lines=middle,points=<0,144,512,144>");

  walk->size = (Size){ 512, 288 };
  walk->period = 80 * GST_MSECOND;
  for (int front = 30; front <= 280; front += 10)
    walk_step (walk, &(Walker){ { 60, 0, 110, front } }, 1);
  for (int back = 60; back < 200; back += 10) {
    walk_step (walk,
        (Walker[]){ { { 60, back, 110, 288 - back } }, { { 90, 0, 64, 24 } } },
        2);
    assert_equals_int (walk_id (walk, 0), 1);
  }
  assert_equals_string (walk_take_events (walk), "out middle 1;");
}

static const char *const intervals[] = { BLOBS " interval=400000000" TRACKER,
  BLOBS " interval=400000000" TRACKER " interval=280000000" };

/* The blob moves by one and a half times its size between measurements. */
TEST_EACH (test_behind_an_interval, line, intervals)
{
  g_autoptr (Walk) walk = new_scene (line);

  for (int i = 0; i < 90; i++) {
    walk_paint (walk, &(Walker){ { 3 * i, 40, 20, 20 } }, 1);
    assert_equals_int (walk_id (walk, 0), i < 20 ? -1 : 1);
    if (i >= 20 && walk->results) {
      double speed =
          double_field (item_of (walk->results, "objects", 0), "speed-x");

      fail_unless (speed > 72 && speed < 78, "%g", speed);
    }
  }
  assert_equals_string (walk_take_events (walk), "in middle 1;");
}
