/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An analyser's holds and intervals must work with any timestamps. */
#include "tests/support/rig.h"

#define NONE GST_CLOCK_TIME_NONE
#define HOLD(seconds) "cudaminmax alarms=a,field=mean,above=50,hold=" #seconds

static RefPicture *
new_frame (int rate)
{
  RefPicture *picture = picture_new_flat (FORMAT (GRAY8), 8, 8, 90);

  picture->info.fps_n = rate;
  picture->info.fps_d = 1;
  return picture;
}

static gboolean
posts (Rig *rig, const char *name, const RefPicture *in, GstClockTime time,
    GstClockTime duration)
{
  gst_buffer_unref (rig_feed_at (rig, in, time, duration));

  g_autoptr (GstStructure) fields = inbox_take_named (rig->inbox, name);
  return fields != NULL;
}

/* All of these say that a frame lasts 1/30 second. */
static const struct {
  int n_stamped, rate;
  GstClockTime duration;
} streams[] = {
  { G_MAXINT, 0, NONE },
  { 0, 30, NONE },
  { 1, 30, GST_SECOND / 30 },
  { 20, 30, 0 },
  { 0, 0, GST_SECOND / 30 + 1 },
  { 1, 1, GST_SECOND / 30 + 1 },
};

TEST_EACH (test_hold_and_interval_without_timestamps, stream, streams)
{
  g_autoptr (Rig) held = rig_new (HOLD (2), NULL);
  g_autoptr (Rig) sparse = rig_new ("cudaminmax interval=500000000", NULL);
  g_autoptr (RefPicture) in = new_frame (stream.rate);

  for (int i = 0; i < 90; i++) {
    GstClockTime time = i < stream.n_stamped
        ? gst_util_uint64_scale_ceil (i, GST_SECOND, 30)
        : NONE;

    fail_unless (
        posts (held, "cudaalarm", in, time, stream.duration) == (i == 60),
        "frame %d", i);
    fail_unless (posts (sparse, "cudaminmax", in, time, stream.duration) ==
            (i % 15 == 0),
        "frame %d", i);
  }
}

/* Only the first frame has a time, as from jpegdec behind multifilesrc. */
TEST (test_real_time_counts_if_nothing_else_does)
{
  g_autoptr (Rig) slow = rig_new (HOLD (600), NULL);
  g_autoptr (Rig) quick = rig_new (HOLD (0.02), NULL);
  g_autoptr (RefPicture) in = new_frame (0);

  fail_if (posts (slow, "cudaalarm", in, 0, NONE));
  fail_if (posts (quick, "cudaalarm", in, 0, NONE));
  g_usleep (30 * G_TIME_SPAN_MILLISECOND);
  fail_if (posts (slow, "cudaalarm", in, NONE, NONE));
  fail_unless (posts (quick, "cudaalarm", in, NONE, NONE));
}

TEST (test_time_that_goes_back_restarts_a_hold)
{
  static const int seconds[] = { 10, 11, 12, 11, 12, 13, 14 };
  g_autoptr (Rig) rig = rig_new (HOLD (3), NULL);
  g_autoptr (RefPicture) in = new_frame (1);

  for (gsize i = 0; i < G_N_ELEMENTS (seconds); i++)
    assert_equals_int (
        posts (rig, "cudaalarm", in, seconds[i] * GST_SECOND, NONE),
        seconds[i] == 14);
}

/* Frame 10 of a stream that starts at 100 seconds has this time instead. */
static const int wrong_seconds[] = { 0, 5000 };

TEST_EACH (test_a_wrong_timestamp_does_not_end_a_hold, wrong, wrong_seconds)
{
  g_autoptr (Rig) rig = rig_new (HOLD (2), NULL);
  g_autoptr (RefPicture) in = new_frame (10);

  for (int i = 0; i < 40; i++) {
    GstClockTime time =
        i == 10 ? wrong * GST_SECOND : (1000 + i) * GST_SECOND / 10;

    fail_unless (
        posts (rig, "cudaalarm", in, time, NONE) == (i == 31), "frame %d", i);
  }
}

TEST (test_a_real_gap_counts_from_the_second_frame_after_it)
{
  static const int tenths[] = { 0, 1, 600, 601 };
  g_autoptr (Rig) rig = rig_new (HOLD (2), NULL);
  g_autoptr (RefPicture) in = new_frame (10);

  for (gsize i = 0; i < G_N_ELEMENTS (tenths); i++)
    assert_equals_int (
        posts (rig, "cudaalarm", in, tenths[i] * GST_SECOND / 10, NONE),
        i == 3);
}

static const int intervals[] = { 200, 250, 50, 1000 };

TEST_EACH (test_an_interval_does_not_drift, milliseconds, intervals)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = new_frame (30);
  int count = 0;

  g_object_set (rig->first, "interval", milliseconds * GST_MSECOND, NULL);
  for (int i = 0; i < 20 * 30; i++)
    count += posts (rig, "cudaminmax", in,
        GST_SECOND + i * GST_SECOND / 30 +
            random_int (random, -1000, 1000) * GST_USECOND,
        NONE);
  assert_equals_int (count, 20 * 1000 / milliseconds);
}
