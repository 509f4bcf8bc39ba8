/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check which regions cudatrack takes for one object. */
#include "gst/analysis/gstcfsignal.h"
#include "tests/support/walkers.h"

#include <math.h>

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define DOOR "lines=door,points=<320,0,320,360>"
#define MAX_REGIONS 1024

static int
total (Walk *walk)
{
  return int_field (walk->results, "total");
}

TEST (test_an_id_is_confirmed_in_the_third_frame)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack");

  walk_along (walk, 2, 100, 200, 4, -2);
  assert_has (walk->results, "cudatrack, count=0, total=0");
  assert_equals_int (length_of (walk->results, "objects"), 0);
  assert_equals_int (walk_id (walk, 0), -1);

  walk_along (walk, 1, 108, 196, 0, 0);
  assert_has (walk->results, "cudatrack, count=1, total=1");
  assert_equals_int (walk_id (walk, 0), 1);

  walk_along (walk, 23, 112, 194, 4, -2);
  const GstStructure *object = item_of (walk->results, "objects", 0);
  assert_has (object,
      "object, id=1, label=person, score=0.9, x=180, y=70, width=40, "
      "height=80, age=1.0");
  fail_unless (fabs (double_field (object, "speed-x") - 100) < 1);
  fail_unless (fabs (double_field (object, "speed-y") + 50) < 1);
  assert_has (
      meta_fields (walk->out, "GstCudaTrackMeta"), "GstCudaTrackMeta, count=1");
  fail_unless (gst_structure_is_equal (object,
      item_of (meta_fields (walk->out, "GstCudaTrackMeta"), "objects", 0)));
}

TEST (test_flicker_is_never_counted)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack");

  for (int i = 0; i < 60; i++)
    walk_step (walk,
        (Walker[]){ { { 9, 9, 40, 80 } }, { { 300, 9, i % 3 ? 40 : 0, 80 } } },
        2);
  assert_equals_int (total (walk), 1);
}

TEST (test_a_detector_may_skip_frames)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack " DOOR);

  for (int x = 200; x < 440; x += 20) {
    walk_along (walk, 1, x, 200, 0, 0);
    walk_wait (walk, 4);
  }
  assert_equals_int (total (walk), 1);
  assert_equals_string (walk_take_events (walk), "in door 1;");
}

TEST (test_a_low_score_continues_a_track_but_starts_none)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack");

  for (int i = 0; i < 50; i++)
    walk_step (walk,
        (Walker[]){ { { 4 * i, 9, 40, 80 }, i < 3 ? 0.5 : 0.2 },
            { { 4 * i, 200, 40, 80 }, 0.49 } },
        2);
  assert_has (walk->results, "cudatrack, count=1, total=1");
  assert_equals_int (walk_id (walk, 0), 1);
  assert_equals_int (walk_id (walk, 1), -1);
}

TEST (test_labels)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack labels=car,truck");

  for (int i = 0; i < 20; i++)
    walk_step (walk,
        (Walker[]){ { { 4 * i, 9, 40, 80 }, 0.9 },
            { { 4 * i, 200, 80, 40 }, 0.9, i % 5 == 4 ? "truck" : "Car" } },
        2);
  assert_has (walk->results, "cudatrack, count=1, total=1");
  assert_has (
      item_of (walk->results, "objects", 0), "object, id=1, label=truck");
  assert_equals_int (walk_id (walk, 0), 0);
}

static const struct {
  const char *line;
  int n_missed, id;
} absences[] = {
  { "cudatrack", 25, 1 },
  { "cudatrack", 26, 2 },
  { "cudatrack max-lost=0", 0, 1 },
  { "cudatrack max-lost=0", 1, 2 },
  { "cudatrack max-lost=10", 240, 1 },
};

TEST_EACH (test_max_lost, absence, absences)
{
  g_autoptr (Walk) walk = walk_new (absence.line);

  walk_along (walk, 20, 40, 200, 2, 0);
  walk_wait (walk, absence.n_missed);
  assert_equals_int (int_field (walk->results, "count"), !absence.n_missed);
  walk_along (walk, 3, 80 + 2 * absence.n_missed, 200, 2, 0);
  assert_equals_int (walk_id (walk, 0), absence.id);
}

static const struct {
  int milliseconds, step;
} rates[] = { { 4, 1 }, { 40, 60 }, { 200, 25 }, { 1000, 70 }, { 3000, 70 } };

/* At the longer steps, a box does not overlap the previous one. */
TEST_EACH (test_any_frame_rate, rate, rates)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack " DOOR);

  walk->period = rate.milliseconds * GST_MSECOND;
  /* The caps promise 25 frames a second, so the first long step is doubted. */
  walk_wait (walk, 3);
  for (int x = 20; x < 600; x += rate.step)
    walk_step (walk,
        (Walker[]){
            { { x, 20, 40, 80 }, 0.9 }, { { 600 - x, 250, 40, 80 }, 0.9 } },
        2);
  assert_has (walk->results, "cudatrack, count=2, total=2");
  assert_has (item_of (walk->results, "lines", 0), "door, in=1, out=1");

  double speed =
      double_field (item_of (walk->results, "objects", 0), "speed-x");
  fail_unless (fabs (speed * rate.milliseconds / 1000 / rate.step - 1) < 0.02,
      "%g", speed);
}

TEST (test_no_timestamps)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack");

  walk->lacks_timestamps = TRUE;
  walk_along (walk, 26, 100, 200, 4, 0);
  const GstStructure *object = item_of (walk->results, "objects", 0);
  assert_has (object, "object, id=1, age=1.0");
  fail_unless (fabs (double_field (object, "speed-x") - 100) < 1);
}

TEST (test_one_wrong_timestamp_changes_nothing_but_a_gap_does)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack");

  walk_along (walk, 10, 100, 200, 4, 0);
  walk->time += 3600 * GST_SECOND;
  walk_along (walk, 1, 140, 200, 4, 0);
  walk->time -= 3600 * GST_SECOND;
  walk_along (walk, 10, 144, 200, 4, 0);
  assert_has (item_of (walk->results, "objects", 0), "object, id=1, age=0.8");

  walk->time += 5 * GST_SECOND;
  walk_along (walk, 4, 184, 200, 0, 0);
  assert_equals_int (walk_id (walk, 0), 2);
}

TEST (test_abrupt_turns_and_stops)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack");

  walk_along (walk, 30, 100, 200, 10, 0);
  walk_along (walk, 30, 400, 200, -10, 0);
  walk_along (walk, 30, 100, 200, 0, 0);
  walk_along (walk, 20, 100, 200, 0, 6);
  assert_has (walk->results, "cudatrack, count=1, total=1");
}

TEST (test_an_interval_only_thins_the_results)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack interval=1000000000 " DOOR);

  walk_along (walk, 25, 200, 200, 10, 0);
  fail_if (walk->results);
  assert_equals_int (walk_id (walk, 0), 1);
  assert_equals_string (walk_take_events (walk), "in door 1;");
  walk_along (walk, 1, 450, 200, 0, 0);
  assert_has (walk->results, "cudatrack, count=1, total=1");
}

/* The frame shrinks while the object is on the line. */
TEST (test_a_change_of_size)
{
  g_autoptr (Walk) walk =
      walk_new ("cudatrack zones=hall,width=640,height=360 " DOOR);

  walk_along (walk, 31, 200, 200, 4, 0);
  walk->size = (Size){ 320, 180 };
  for (int x = 152; x < 200; x += 2)
    walk_step (walk, &(Walker){ { x, 60, 20, 40 }, 0.9 }, 1);
  assert_equals_int (total (walk), 1);
  assert_equals_string (walk_take_events (walk), "enter hall 1;in door 1;");
}

TEST (test_totals_survive_a_lost_camera_and_a_flush)
{
  g_autoptr (Walk) walk =
      walk_new ("cudatrack zones=hall,x=350,width=290,height=360 " DOOR);

  walk_along (walk, 20, 200, 200, 10, 0);
  gst_harness_push_event (walk->rig->harness,
      gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM,
          gst_structure_new (GST_CF_SIGNAL_EVENT, "lost", G_TYPE_BOOLEAN, TRUE,
              "alarm", GST_TYPE_STRUCTURE, NULL, NULL)));
  assert_equals_string (
      walk_take_events (walk), "in door 1;enter hall 1;leave hall 1;");

  walk_along (walk, 3, 390, 200, 0, 0);
  rig_flush (walk->rig);
  walk_along (walk, 3, 390, 200, 0, 0);
  assert_equals_string (
      walk_take_events (walk), "enter hall 2;leave hall 2;enter hall 3;");
  assert_equals_int (total (walk), 3);
  assert_has (item_of (walk->results, "lines", 0), "door, in=1, out=0");

  rig_stop (walk->rig);
  fail_unless (rig_start (walk->rig));
  walk_along (walk, 3, 390, 200, 0, 0);
  assert_equals_string (walk_take_events (walk), "enter hall 4;");
  assert_equals_int (total (walk), 1);
}

/* The rows of the crowd walk in opposite directions, and their boxes jitter. */
TEST (test_a_crowd_at_the_limit)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Walker crowd[MAX_REGIONS + 1];

  for (int frame = 0; frame < 20; frame++) {
    for (int i = 0; i <= MAX_REGIONS; i++) {
      int shift = (i / 32 % 2 ? 3 : -3) * frame + random_int (random, -1, 1);

      crowd[i] =
          (Walker){ { 100 + i % 32 * 30 + shift, i / 32 * 45, 20, 40 }, 0.9 };
    }
    walk_step (walk, crowd, MAX_REGIONS + (frame >= 18));
    if (frame == 17)
      assert_equals_int (inbox_take_warnings (walk->rig->inbox, ""), 0);
  }
  assert_has (walk->results, "cudatrack, count=1024, total=1024");
  for (int i = 0; i <= MAX_REGIONS; i++)
    assert_equals_int (walk_id (walk, i), i < MAX_REGIONS ? i + 1 : -1);
  inbox_take_one (
      walk->rig->inbox, GST_MESSAGE_WARNING, "1025 regions.*first 1024");
}

TEST (test_hidden_objects_are_limited_too)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack max-lost=3600");
  Walker crowd[MAX_REGIONS];

  for (int frame = 0; frame < 12; frame++) {
    for (int i = 0; i < MAX_REGIONS; i++)
      crowd[i] = (Walker){ { i * 100, frame / 3 * 1000, 20, 40 } };
    walk_step (walk, crowd, MAX_REGIONS);
  }
  assert_has (walk->results, "cudatrack, count=1024, total=4096");
}

TEST (test_absurd_boxes)
{
  g_autoptr (Walk) walk = walk_new (
      "cudatrack zones=all,width=100%,height=100% " DOOR " ! cudaoverlay");
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  static const int places[] = { G_MININT, -1, 0, 300, G_MAXINT },
                   sizes[] = { 1, 50, G_MAXINT };
  static const GstClockTime periods[] = { 0, 1, GST_SECOND,
    999999 * GST_SECOND };
  Walker walkers[20];

  for (int frame = 0; frame < 100; frame++) {
    for (gsize i = 0; i < G_N_ELEMENTS (walkers); i++)
      walkers[i] = (Walker){ { PICK (random, places), PICK (random, places),
                                 PICK (random, sizes), PICK (random, sizes) },
        one_in (random, 9) ? NAN : 0 };
    walk->period = PICK (random, periods);
    walk_step (walk, walkers, G_N_ELEMENTS (walkers));
    for (int i = 0; i < length_of (walk->results, "objects"); i++)
      fail_unless (isfinite (
          double_field (item_of (walk->results, "objects", i), "speed-x")));
  }
  fail_unless (total (walk) > 0);
}

TEST (test_the_frame_is_not_copied_and_children_follow_their_parent)
{
  g_autoptr (Rig) rig = rig_new ("cudatrack labels=person", NULL);
  g_autoptr (RefPicture) picture = picture_new_flat (FORMAT (GRAY8), 64, 64, 0);
  g_autoptr (GstBuffer) in = ref_picture_to_buffer (picture), out = NULL;

  gst_buffer_add_video_region_of_interest_meta (in, "person", 0, 0, 30, 60)
      ->id = 7;
  gst_buffer_add_video_region_of_interest_meta (in, "face", 9, 0, 9, 9)
      ->parent_id = 7;
  for (int i = 0; i < 3; i++) {
    gst_clear_buffer (&out);
    out = rig_convert (rig, &picture->info, gst_buffer_copy (in));
  }
  fail_unless (
      gst_buffer_peek_memory (out, 0) == gst_buffer_peek_memory (in, 0));
  fail_unless (gst_buffer_get_video_region_of_interest_meta_id (out, 1));
  assert_equals_int (
      gst_buffer_get_video_region_of_interest_meta_id (out, 0)->parent_id, 1);
}

TEST (test_a_child_of_the_first_blob_follows_its_parent)
{
  g_autoptr (Rig) finder = rig_new ("cudablobs", NULL);
  g_autoptr (Rig) rig = rig_new ("cudatrack labels=blob", NULL);
  g_autoptr (RefPicture) picture = picture_new_flat (FORMAT (GRAY8), 64, 64, 0);
  g_autoptr (GstBuffer) out = NULL;

  picture_fill_rect (picture, 0, (CfRect){ 10, 10, 30, 30 }, 255);
  for (int i = 0; i < 3; i++) {
    GstBuffer *in = gst_buffer_make_writable (rig_feed (finder, picture));

    gst_buffer_add_video_region_of_interest_meta (in, "flaw", 15, 15, 5, 5)
        ->id = 9;
    gst_clear_buffer (&out);
    out = rig_convert (rig, &picture->info, in);
  }
  assert_equals_int (
      gst_buffer_get_video_region_of_interest_meta_id (out, 9)->parent_id, 1);
}

#ifdef HAVE_ANALYTICS
TEST (test_an_analytics_box_is_related_to_its_track)
{
  g_autoptr (Rig) rig = rig_new ("cudatrack", NULL);
  g_autoptr (RefPicture) picture = picture_new_flat (FORMAT (GRAY8), 64, 64, 0);
  g_autoptr (GstBuffer) out = NULL;
  GstClockTime first_seen, last_seen;
  GstAnalyticsMtd box, track;
  gboolean is_lost;
  guint64 id;

  for (int i = 0; i < 4; i++) {
    GstBuffer *in = ref_picture_to_buffer (picture);

    gst_analytics_relation_meta_add_od_mtd (
        gst_buffer_add_analytics_relation_meta (in),
        g_quark_from_static_string ("car"), i, 0, 30, 20, 0.9F, &box);
    gst_clear_buffer (&out);
    out = rig_convert (rig, &picture->info, in);
  }
  fail_unless (gst_analytics_relation_meta_get_direct_related (
      gst_buffer_get_analytics_relation_meta (out), box.id,
      GST_ANALYTICS_REL_TYPE_RELATE_TO,
      gst_analytics_tracking_mtd_get_mtd_type (), NULL, &track));
  gst_analytics_tracking_mtd_get_info (
      &track, &id, &first_seen, &last_seen, &is_lost);
  fail_unless (id == 1 && first_seen == 0 && last_seen == 3 * FRAME_DURATION &&
      !is_lost);
}
#endif
