/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check an analyser's log, also when its file or pipe
 * misbehaves. */
#include "tests/support/rig.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* Removes the file, which must have @n_lines. */
static GStrv
read_lines (const char *path, int n_lines)
{
  g_autofree char *text = NULL;

  fail_unless (g_file_get_contents (path, &text, NULL, NULL));
  fail_unless (g_str_has_suffix (text, "\n"));
  g_remove (path);

  GStrv lines = g_strsplit (g_strchomp (text), "\n", -1);
  assert_equals_int (g_strv_length (lines), n_lines);
  return lines;
}

TEST (test_log)
{
  g_autofree char *path = new_temporary_file ();
  g_autoptr (Rig) rig = rig_new ("cudaminmax post-messages=false "
                                 "histogram-bins=2 value-scale=0.5 "
                                 "value-offset=-10 unit=°C",
      NULL);
  g_autoptr (RefPicture) in = picture_new_samples (
      FORMAT (GRAY8), 4, 1, (const int[]){ 10, 21, 200, 250 });

  fail_unless (g_file_set_contents (path, "earlier\n", -1, NULL));
  g_object_set (rig->first, "log-location", path, "zones",
      "door,width=2,height=1,label=\"Tür <b>&%s \\\"1\\\" 門\"", "alarms",
      "cold,zone=door,field=max-value,below=1", NULL);
  gst_buffer_unref (rig_feed (rig, in));

  /* The element still has the file open. */
  g_auto (GStrv) lines = read_lines (path, 3);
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

  /* The end of the alarm makes the file again. */
  rig_stop (rig);
  g_remove (path);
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

  g_auto (GStrv) lines = read_lines (path, 1);
  g_autoptr (JsonObject) result = parse_line (lines[0], "cudaminmax");
  fail_unless (json_object_get_null_member (result, "max-value"));
  fail_unless (json_object_get_null_member (result, "timestamp"));
}

static Rig *
new_logger (const char *line, const char *path)
{
  Rig *rig = rig_new (line, NULL);

  g_object_set (rig->first, "log-location", path, NULL);
  return rig;
}

TEST (test_a_shared_log_tells_its_sources_apart)
{
  g_autofree char *path = new_temporary_file ();
  g_autoptr (Rig) gate =
      new_logger ("cudaminmax name=gate value-scale=1e-8", path);
  g_autoptr (Rig) yard = new_logger ("cudaminmax name=yard", path);
  gint64 before = g_get_real_time () / 1000 * 1000;

  rig_push_flat (gate, 1);
  rig_push_flat (yard, 1);

  g_auto (GStrv) lines = read_lines (path, 2);
  fail_unless (strstr (lines[0], "\"max-value\":1e-08,"), "%s", lines[0]);
  for (int i = 0; i < 2; i++) {
    g_autoptr (JsonObject) line = parse_line (lines[i], "cudaminmax");
    const char *utc = json_object_get_string_member (line, "utc");
    g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (utc, NULL);
    gint64 stated = g_date_time_to_unix (time) * G_USEC_PER_SEC +
        g_date_time_get_microsecond (time);

    assert_equals_string (
        json_object_get_string_member (line, "source"), i ? "yard" : "gate");
    fail_unless (g_regex_match_simple (":\\d\\d\\.\\d{3}Z$", utc, 0, 0));
    fail_unless (stated + 1 >= before && stated <= g_get_real_time ());
  }
}

static const struct {
  const char *flags, *type;
} choices[] = { { "log=results", "cudaminmax" },
  { "log=events", "cudaalarm" } };

TEST_EACH (test_what_is_logged, choice, choices)
{
  g_autofree char *path = new_temporary_file ();
  g_autoptr (Rig) rig =
      new_logger ("cudaminmax alarms=a,field=max,above=0", path);

  rig_set (rig, choice.flags);
  rig_push_flat (rig, 1);

  g_auto (GStrv) lines = read_lines (path, 1);
  json_object_unref (parse_line (lines[0], choice.type));
  rig_stop (rig);
  g_remove (path);
}

TEST (test_a_torn_line_and_a_renamed_log)
{
  g_autofree char *path = new_temporary_file (), *old = new_temporary_file ();
  g_autoptr (Rig) rig = new_logger ("cudaminmax", path);

  fail_unless (g_file_set_contents (path, "{\"type\":\"cud", -1, NULL));
  rig_push_flat (rig, 1);
  assert_equals_int (g_rename (path, old), 0);
  rig_push_flat (rig, 1);

  g_auto (GStrv) before = read_lines (old, 2), after = read_lines (path, 1);
  json_object_unref (parse_line (before[1], "cudaminmax"));
  json_object_unref (parse_line (after[0], "cudaminmax"));
}

static char *
new_fifo (void)
{
  char *path = new_temporary_file ();

  g_remove (path);
  assert_equals_int (mkfifo (path, 0600), 0);
  return path;
}

#define LONG_LINES "cudaminmax histogram-bins=4096"
#define N_LINES 50

static gpointer
push_many (gpointer rig)
{
  for (int i = 0; i < N_LINES && rig_push_flat (rig, 1) == GST_FLOW_OK; i++)
    continue;
  return NULL;
}

static const gboolean both[] = { FALSE, TRUE };

TEST_EACH (test_a_stalled_reader_does_not_block_a_stop, has_reader, both)
{
  g_autofree char *path = new_fifo ();
  int reader = has_reader ? open (path, O_RDONLY | O_NONBLOCK) : -1;
  g_autoptr (Rig) rig = new_logger (LONG_LINES, path);
  GThread *thread = g_thread_new ("push", push_many, rig);
  g_autoptr (GstBus) bus = gst_element_get_bus (rig->bin);

  gst_message_unref (
      gst_bus_timed_pop_filtered (bus, CHECK_TIMEOUT, GST_MESSAGE_ELEMENT));
  g_usleep (200 * G_TIME_SPAN_MILLISECOND);
  fail_unless (gst_harness_buffers_received (rig->harness) < N_LINES);
  rig_stop (rig);
  g_thread_join (thread);
  if (reader >= 0)
    close (reader);
  g_remove (path);
}

TEST (test_a_late_reader_gets_every_line)
{
  g_autofree char *path = new_fifo (), *line = NULL;
  g_autoptr (Rig) rig = new_logger (LONG_LINES, path);
  GThread *thread = g_thread_new ("push", push_many, rig);
  size_t size = 0;

  g_usleep (200 * G_TIME_SPAN_MILLISECOND);
  FILE *reader = fopen (path, "r");
  for (int i = 0; i < N_LINES; i++) {
    fail_unless (getline (&line, &size, reader) > 0);
    g_autoptr (JsonObject) result = parse_line (line, "cudaminmax");
    assert_equals_int64 (
        json_object_get_int_member (result, "timestamp"), i * FRAME_DURATION);
  }
  g_thread_join (thread);
  assert_equals_int (fclose (reader), 0);
  g_remove (path);
}

TEST (test_a_reader_that_leaves_is_an_error_and_no_signal)
{
  g_autofree char *path = new_fifo ();
  int reader = open (path, O_RDONLY | O_NONBLOCK);
  g_autoptr (Rig) rig = new_logger ("cudaminmax", path);

  fail_if (signal (SIGPIPE, SIG_DFL) == SIG_ERR);
  assert_equals_int (rig_push_flat (rig, 1), GST_FLOW_OK);
  close (reader);
  assert_equals_int (rig_push_flat (rig, 1), GST_FLOW_ERROR);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, "write the log.*Broken pipe");
  g_remove (path);
}
