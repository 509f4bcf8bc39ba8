/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check when an analyser raises and clears its alarms. */
#include "tests/support/rig.h"

/* Pushes a flat frame for each digit of @levels, whose sample value is ten
 * times the digit. In @changes, '+' raises the alarm and '-' clears it. */
static void
assert_changes (Rig *rig, const char *levels, const char *changes)
{
  for (int i = 0; levels[i]; i++) {
    int value = 10 * (levels[i] - '0');
    GstClockTime now = rig->n_frames * FRAME_DURATION;

    assert_equals_int (rig_push_flat (rig, value), GST_FLOW_OK);
    g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");
    fail_unless (
        (alarm != NULL) == (changes[i] != '.'), "frame %d of %s", i, changes);
    if (!alarm)
      continue;

    g_autoptr (GstStructure) expected =
        gst_structure_new ("cudaalarm", "source", G_TYPE_STRING,
            GST_OBJECT_NAME (rig->first), "name", G_TYPE_STRING, "a", "active",
            G_TYPE_BOOLEAN, changes[i] == '+', "value", G_TYPE_DOUBLE,
            (gdouble) value, "running-time", G_TYPE_UINT64, now, NULL);
    if (changes[i] == '-')
      gst_structure_set (expected, "reason", G_TYPE_STRING, "condition", NULL);
    fail_unless (gst_structure_is_equal (alarm, expected));
  }
}

static const struct {
  const char *alarm, *levels, *changes;
  GstClockTime interval;
} courses[] = {
  { "a,field=mean,above=50", "1569951", "..+..-." },
  { "a,field=max,below=20.5", "3213", ".+.-" },
  { "a,field=mean,above=50,hold=0.2", "9919991191111", ".....+.....-." },
  { "a,field=mean,above=50,hold=0.1,release=0.3", "9911111", ".+...-." },
  { "a,field=mean,above=50,release=0.1", "91911", "+...-" },
  { "a,field=mean,above=70,below=30", "59515", ".+-+-" },
  { "a,field=mean,above=30,below=70", "15951", ".+-+-" },
  /* A hold counts time, and not measured frames. */
  { "a,field=mean,above=50,hold=0.5", "9119119", "......+", 300 * GST_MSECOND },
};

TEST_EACH (test_hold_and_release, course, courses)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax post-messages=false attach-meta=false", NULL);

  g_object_set (
      rig->first, "alarms", course.alarm, "interval", course.interval, NULL);
  assert_changes (rig, course.levels, course.changes);
  fail_if (inbox_take_statistics (rig->inbox));
}

TEST (test_flush_restarts_a_hold_but_keeps_an_alarm)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax alarms=a,field=mean,above=50,hold=0.2", NULL);

  assert_changes (rig, "99", "..");
  rig_flush (rig);
  assert_changes (rig, "999", "..+");
  rig_flush (rig);
  assert_changes (rig, "9111", "...-");
}

TEST (test_alarms_change_while_playing)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax alarms=a,field=mean,above=50", NULL);

  assert_changes (rig, "9", "+");
  g_object_set (rig->first, "alarms", "a,field=mean,above=60", NULL);
  assert_changes (rig, "969", ".-+");

  g_object_set (rig->first, "alarms", NULL, NULL);
  assert_equals_int (rig_push_flat (rig, 90), GST_FLOW_OK);
  g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");
  assert_equals_string (gst_structure_get_string (alarm, "reason"), "removed");
}
