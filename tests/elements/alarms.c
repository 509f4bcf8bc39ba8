/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An analyser's alarms, and its log. */
#include "tests/support/rig.h"

#include <glib/gstdio.h>
#include <json-glib/json-glib.h>

/* Pushes a flat frame for each digit of @levels, of ten times that code. In
 * @changes, '+' is a frame that raises the alarm and '-' one that clears it. */
static void
assert_changes (Rig *rig, const char *levels, const char *changes)
{
  for (int i = 0; levels[i]; i++) {
    int code = 10 * (levels[i] - '0');
    g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 8, 8, code);
    GstClockTime now = rig->n_frames * FRAME_DURATION;

    gst_buffer_unref (rig_feed (rig, in));
    g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");
    fail_unless (
        (alarm != NULL) == (changes[i] != '.'), "frame %d of %s", i, changes);
    if (!alarm)
      continue;

    g_autoptr (GstStructure) expected =
        gst_structure_new ("cudaalarm", "name", G_TYPE_STRING, "a", "active",
            G_TYPE_BOOLEAN, changes[i] == '+', "value", G_TYPE_DOUBLE,
            (gdouble) code, "running-time", G_TYPE_UINT64, now, NULL);
    fail_unless (gst_structure_is_equal (alarm, expected));
  }
}

static const struct {
  const char *alarm, *levels, *changes;
} courses[] = {
  { "a,field=mean,above=50", "1569951", "..+..-." },
  { "a,field=max,below=20.5", "3213", ".+.-" },
  { "a,field=mean,above=50,hold=0.2", "9919991191111", ".....+.....-." },
  { "a,field=mean,above=50,hold=0.1,release=0.3", "9911111", ".+...-." },
  { "a,field=mean,above=50,release=0.1", "91911", "+...-" },
  { "a,field=mean,above=70,below=30", "59515", ".+-+-" },
  { "a,field=mean,above=30,below=70", "15951", ".+-+-" },
};

TEST_EACH (test_hold_and_release, course, courses)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax post-messages=false attach-meta=false", NULL);

  g_object_set (rig->first, "alarms", course.alarm, NULL);
  assert_changes (rig, course.levels, course.changes);
  fail_if (inbox_take_statistics (rig->inbox));
}

TEST (test_hold_follows_time_not_frames)
{
  g_autoptr (Rig) rig = rig_new (
      "cudaminmax interval=300000000 alarms=a,field=mean,above=50,hold=0.5",
      NULL);

  assert_changes (rig, "9119119", "......+");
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

  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 8, 8, 90);
  g_object_set (rig->first, "alarms", NULL, NULL);
  gst_buffer_unref (rig_feed (rig, in));
  g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");
  gboolean active = TRUE;
  fail_unless (alarm && gst_structure_get_boolean (alarm, "active", &active));
  fail_if (active);
}

static JsonObject *
parse_line (const char *line, const char *type)
{
  g_autoptr (JsonNode) node = json_from_string (line, NULL);

  fail_unless (node, "no JSON: %s", line);
  assert_equals_string (
      json_object_get_string_member (json_node_get_object (node), "type"),
      type);
  return json_node_dup_object (node);
}

static GStrv
read_lines (const char *path)
{
  g_autofree char *text = NULL;

  fail_unless (g_file_get_contents (path, &text, NULL, NULL));
  fail_unless (g_str_has_suffix (text, "\n"));
  return g_strsplit (g_strchomp (text), "\n", -1);
}

TEST (test_log)
{
  g_autofree char *path = new_temporary_file ();
  g_autoptr (Rig) rig = rig_new ("cudaminmax post-messages=false "
                                 "histogram-bins=2 value-scale=0.5 "
                                 "value-offset=-10 unit=°C",
      NULL);
  g_autoptr (RefPicture) in = picture_new_codes (
      FORMAT (GRAY8), 4, 1, (const int[]){ 10, 21, 200, 250 });

  fail_unless (g_file_set_contents (path, "earlier\n", -1, NULL));
  g_object_set (rig->first, "log-location", path, "zones",
      "door,width=2,height=1,label=\"Tür <b>&%s \\\"1\\\" 門\"", "alarms",
      "cold,zone=door,field=max-value,below=1", NULL);
  gst_buffer_unref (rig_feed (rig, in));

  /* The element still has the file open. */
  g_auto (GStrv) lines = read_lines (path);
  g_remove (path);
  assert_equals_int (g_strv_length (lines), 3);
  assert_equals_string (lines[0], "earlier");

  g_autoptr (JsonObject) result = parse_line (lines[1], "cudaminmax");
  JsonObject *door = json_object_get_object_member (
      json_object_get_object_member (result, "zones"), "door");
  assert_equals_int (json_object_get_int_member (result, "max-x"), 3);
  assert_equals_int64 (
      json_object_get_int_member (result, "duration"), FRAME_DURATION);
  assert_equals_float (json_object_get_double_member (result, "min-value"), -5);
  assert_equals_string (json_object_get_string_member (result, "unit"), "°C");
  assert_equals_string (
      json_object_get_string_member (door, "label"), "Tür <b>&%s \"1\" 門");
  assert_equals_float (
      json_object_get_double_member (door, "mean-value"), -2.25);
  assert_equals_int (json_array_get_int_element (
                         json_object_get_array_member (door, "histogram"), 0),
      2);

  g_autoptr (JsonObject) alarm = parse_line (lines[2], "cudaalarm");
  assert_equals_string (json_object_get_string_member (alarm, "name"), "cold");
  fail_unless (json_object_get_boolean_member (alarm, "active"));
  assert_equals_float (json_object_get_double_member (alarm, "value"), 0.5);
}

TEST (test_log_has_null_for_what_is_no_number)
{
  g_autofree char *path = new_temporary_file ();
  g_autoptr (Rig) rig = rig_new ("cudaminmax value-scale=1e308", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 4, 1, 9);

  g_object_set (rig->first, "log-location", path, NULL);
  rig_set_input (rig, &in->info, NULL);
  gst_buffer_unref (
      gst_harness_push_and_pull (rig->harness, ref_picture_to_buffer (in)));

  g_auto (GStrv) lines = read_lines (path);
  g_autoptr (JsonObject) result = parse_line (lines[0], "cudaminmax");
  g_remove (path);
  fail_unless (json_object_get_null_member (result, "max-value"));
  fail_unless (json_object_get_null_member (result, "timestamp"));
}

static const struct {
  const char *location, *pattern;
} bad_logs[] = {
  { "/nonesuch/%s.jsonl", "open the log \"/nonesuch/%s.jsonl\": No such" },
  { "/dev/full", "write the log \"/dev/full\": No space" },
};

TEST_EACH (test_log_errors, log, bad_logs)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 8, 8, 1);

  g_object_set (rig->first, "log-location", log.location, NULL);
  assert_equals_int (rig_try_push (rig, &in->info, ref_picture_to_buffer (in)),
      GST_FLOW_ERROR);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, log.pattern);
}
