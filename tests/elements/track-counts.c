/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check what cudatrack counts at lines and in zones, and how that
 * is drawn. */
#include "tests/support/walkers.h"

#include <glib/gstdio.h>

#define GATE "lines=gate,points=<200,180,400,180>,label=Gate"
#define ROOM "zones=room,x=300,y=100,width=200,height=200"

static const struct {
  const char *line;
  int x, y, dy;
  const char *events;
} crossings[] = {
  { "cudatrack " GATE, 300, 260, -4, "in gate 1;" },
  { "cudatrack " GATE, 300, 100, 4, "out gate 1;" },
  { "cudatrack lines=gate,points=<100%,50%,0,50%>", 300, 260, -4,
      "out gate 1;" },
  /* It passes beyond each end. */
  { "cudatrack " GATE, 195, 260, -4, "" },
  { "cudatrack " GATE, 405, 260, -4, "" },
  /* It starts on the line, and it stops there. */
  { "cudatrack " GATE, 300, 185, -2, "" },
  { "cudatrack " GATE, 300, 253, -2, "" },
  /* It crosses before it is confirmed. */
  { "cudatrack " GATE, 300, 195, -30, "in gate 1;" },
  /* Only its centre crosses. */
  { "cudatrack " GATE, 300, 239, -1, "" },
  { "cudatrack anchor=center " GATE, 300, 239, -1, "in gate 1;" },
  { "cudatrack zones=off,width=100%,height=100%,ignore=true " GATE, 300, 260,
      -4, "" },
};

TEST_EACH (test_crossing, crossing, crossings)
{
  g_autoptr (Walk) walk = walk_new (crossing.line);

  walk_along (walk, 40, crossing.x, crossing.y, 0, crossing.dy);
  assert_equals_string (walk_take_events (walk), crossing.events);

  const GstStructure *gate = item_of (walk->results, "lines", 0);
  assert_equals_int (int_field (gate, "in"), *crossing.events == 'i');
  assert_equals_int (int_field (gate, "out"), *crossing.events == 'o');
}

/* The crop leaves a fifth of the tall part, and all of the low one. */
TEST (test_an_event_names_the_alarms_of_its_own_blob)
{
  g_autoptr (Rig) rig = rig_new (
      "cudablobs alarms=tall,field=height,above=40 ! "
      "cudarescale crop-top=50 ! cudatrack zones=all,width=100%,height=100%",
      NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 100, 100, 0);

  picture_fill_rect (in, 0, (CfRect){ 10, 10, 20, 50 }, 255);
  picture_fill_rect (in, 0, (CfRect){ 40, 60, 20, 20 }, 255);
  for (int i = 0; i < 3; i++)
    gst_buffer_unref (rig_feed (rig, in));

  g_autoptr (GstStructure) tall = inbox_take_named (rig->inbox, "cudaevent");
  g_autoptr (GstStructure) low = inbox_take_named (rig->inbox, "cudaevent");
  assert_has (tall, "cudaevent,id=1,alarms=<tall>");
  assert_has (low, "cudaevent,id=2");
  fail_if (gst_structure_has_field (low, "alarms"));
}

static const GstClockTime wrong_times[] = { 0, 5000 * GST_SECOND };

TEST_EACH (test_an_id_survives_a_wrong_timestamp, wrong, wrong_times)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack");

  walk->time = 100 * GST_SECOND;
  walk_along (walk, 10, 100, 200, 4, 0);

  GstClockTime next = walk->time + walk->period;
  walk->time = wrong;
  walk_along (walk, 1, 140, 200, 4, 0);
  walk->time = next;
  walk_along (walk, 10, 144, 200, 4, 0);
  assert_equals_int (int_field (walk->results, "total"), 1);
}

TEST (test_a_way_back_around_the_end_does_not_count)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack " GATE);

  for (int lap = 0; lap < 2; lap++) {
    walk_along (walk, 20, 360, 220, 0, -4);
    walk_along (walk, 20, 360, 140, 4, 0);
    walk_along (walk, 20, 440, 140, 0, 4);
    walk_along (walk, 20, 440, 220, -4, 0);
  }
  assert_equals_string (walk_take_events (walk), "in gate 1;in gate 1;");
}

TEST (test_a_stay_lasts_through_jitter_and_missed_frames)
{
  g_autoptr (Walk) walk =
      walk_new ("cudatrack " ROOM " alarms=slow,zone=room,field=dwell,above=2");

  walk_along (walk, 10, 282, 200, 2, 0);
  for (int i = 0; i < 40; i++)
    walk_along (walk, 1, i % 2 ? 297 : 302, 200, 0, 0);
  walk_wait (walk, 10);
  assert_has (
      item_of (walk->results, "zones", 0), "room, count=1, total=1, dwell=1.6");
  fail_if (inbox_take_named (walk->rig->inbox, "cudaalarm"));

  walk_along (walk, 1, 300, 200, 0, 0);
  assert_has (item_of (walk->results, "zones", 0),
      "room, count=1, total=1, dwell=2.04");
  g_autoptr (GstStructure) raised =
      inbox_take_named (walk->rig->inbox, "cudaalarm");
  assert_has (raised, "cudaalarm, name=slow, active=true, value=2.04");
  assert_equals_string (walk_take_events (walk), "enter room 1;");

  walk_along (walk, 10, 300, 200, -2, 0);
  assert_has (
      item_of (walk->results, "zones", 0), "room, count=0, total=1, dwell=0.0");
  assert_equals_string (walk_take_events (walk), "leave room 1;");
}

TEST (test_an_object_that_vanishes_leaves)
{
  g_autoptr (Walk) walk =
      walk_new ("cudatrack zones=all,width=100%,height=100%");

  walk_along (walk, 3, 300, 360, 0, 0);
  walk_wait (walk, 26);
  assert_equals_string (walk_take_events (walk), "enter all 1;");
  walk_wait (walk, 1);
  assert_equals_string (walk_take_events (walk), "leave all 1;");
}

TEST (test_an_alarm_on_a_line_and_reset_counts)
{
  g_autoptr (Walk) walk = walk_new (
      "cudatrack " GATE " " ROOM " alarms=full,zone=gate,field=in,above=0");

  walk_along (walk, 30, 350, 260, 0, -4);
  g_autoptr (GstStructure) raised =
      inbox_take_named (walk->rig->inbox, "cudaalarm");
  assert_has (raised, "cudaalarm, name=full, active=true");

  g_signal_emit_by_name (walk->rig->first, "reset-counts");
  walk_along (walk, 1, 350, 140, 0, 0);
  assert_has (walk->results, "cudatrack, count=1, total=0");
  assert_has (
      item_of (walk->results, "lines", 0), "gate, label=Gate, in=0, out=0");
  assert_has (item_of (walk->results, "zones", 0), "room, count=1, total=0");
  assert_equals_int (walk_id (walk, 0), 1);
  g_autoptr (GstStructure) cleared =
      inbox_take_named (walk->rig->inbox, "cudaalarm");
  assert_has (cleared, "cudaalarm, name=full, active=false, reason=condition");
}

TEST (test_places_keep_their_totals_by_name)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack " GATE " " ROOM);

  walk_along (walk, 30, 350, 260, 0, -4);
  assert_equals_string (walk_take_events (walk), "enter room 1;in gate 1;");

  /* The gate jumps over the object. */
  g_object_set (walk->rig->first, "lines",
      "new,points=<0,9,99,9>; gate,points=<200,50,400,50>", "zones",
      "nook,width=9,height=9; room,x=310,y=100,width=99,height=99", NULL);
  walk_along (walk, 3, 350, 140, 0, 0);
  assert_equals_string (walk_take_events (walk), "");
  assert_has (item_of (walk->results, "lines", 0), "new, in=0, out=0");
  assert_has (item_of (walk->results, "lines", 1), "gate, in=1, out=0");
  assert_has (item_of (walk->results, "zones", 1), "room, count=1, total=1");

  g_object_set (walk->rig->first, "zones", NULL, NULL);
  walk_along (walk, 1, 350, 140, 0, 0);
  assert_equals_string (walk_take_events (walk), "leave room 1;");
}

TEST (test_the_log)
{
  g_autofree char *path = new_temporary_file (), *text = NULL;
  g_autoptr (Walk) walk =
      walk_new ("cudatrack name=t post-messages=false log=events " GATE);

  g_object_set (walk->rig->first, "log-location", path, NULL);
  walk_along (walk, 30, 350, 260, 0, -4);
  rig_set (walk->rig, "log=results");
  walk_wait (walk, 1);
  fail_unless (g_file_get_contents (path, &text, NULL, NULL));
  g_remove (path);

  g_strdelimit (text, "\"", '\'');
  fail_unless (g_regex_match_simple (
                   "^{'type':'cudaevent','utc':'[^']+','source':'t','event':'"
                   "in','name':'gate',"
                   "'id':1,'label':'person','running-time':920000000}\n"
                   "{'type':'cudatrack',.*'lines':{'gate':{'label':'Gate','in':"
                   "1,'out':0}}}\n$",
                   text, 0, 0),
      "%s", text);
  assert_equals_string (walk_take_events (walk), "in gate 1;");
}

static const char *const misplaced[] = {
  "cudatrack lines=a,points=<0.5,0,0.5,1>",
  "cudatrack lines=a,points=<700,0,700,360>"
};

TEST_EACH (test_a_misplaced_line_is_a_warning, line, misplaced)
{
  g_autoptr (Walk) walk = walk_new (line);

  walk_wait (walk, 2);
  inbox_take_one (
      walk->rig->inbox, GST_MESSAGE_WARNING, "cross the line \"a\".*%");
}

static int
read_pixel (Walk *walk, int x, int y)
{
  g_autoptr (RefPicture) picture = rig_read (walk->rig, walk->out);

  return REF_SAMPLE (picture, 0, x, y);
}

static const struct {
  const char *line;
  int arrow_y, bare_y;
} views[] = {
  { "cudatrack " GATE " ! cudaoverlay", 172, 188 },
  { "cudatrack " GATE " ! cudarescale video-direction=vert ! cudaoverlay", 188,
      172 },
};

TEST_EACH (test_the_arrow_points_inwards, view, views)
{
  g_autoptr (Walk) walk = walk_new (view.line);

  walk_wait (walk, 1);
  fail_unless (read_pixel (walk, 380, 180) > 100);
  fail_unless (read_pixel (walk, 300, view.arrow_y) > 100);
  assert_equals_int (read_pixel (walk, 300, view.bare_y), 0);
}

static char *
checksum (Walk *walk)
{
  g_autofree gpointer bytes = NULL;
  gsize size;

  gst_buffer_extract_dup (
      walk->out, 0, gst_buffer_get_size (walk->out), &bytes, &size);
  return g_compute_checksum_for_data (G_CHECKSUM_MD5, bytes, size);
}

static const char *const parts[] = { "cudatrack " GATE
                                     " ! cudaoverlay show=zones",
  "cudatrack ! cudaoverlay show=regions" };

/* Two equal walks differ only in the line's total, and in the id. */
TEST_EACH (test_totals_and_ids_are_drawn, line, parts)
{
  g_autoptr (Walk) walk = walk_new (line);

  walk_along (walk, 30, 350, 260, 0, -4);
  g_autofree char *first = checksum (walk);
  walk_wait (walk, 30);
  walk_along (walk, 30, 350, 260, 0, -4);
  g_autofree char *second = checksum (walk);
  fail_if (g_str_equal (first, second));
}

TEST (test_a_trail_shows_the_last_two_seconds)
{
  g_autoptr (Walk) walk = walk_new ("cudatrack ! cudaoverlay show=regions");

  walk_along (walk, 100, 100, 300, 4, 0);
  fail_unless (read_pixel (walk, 350, 300) > 100);
  assert_equals_int (read_pixel (walk, 250, 300), 0);
}
