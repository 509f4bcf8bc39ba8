/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An analyser gets seeded random events. Whatever happens, each alarm is raised
 * and cleared alternately, ends with the stream, and is in the log. */
#include "gst/analysis/gstcfsignal.h"
#include "tests/support/rig.h"

#include <glib/gstdio.h>
#include <json-glib/json-glib.h>

#define N_STEPS 400
#define N_DAYS 5

static const struct {
  const char *line, *condition;
} analysers[] = {
  { "cudaminmax value-scale=1e-9 unit=K", "field=mean,above=100" },
  { "cudablobs max-blobs=3", "field=count,above=0" },
  { "cudamotion", "field=moving-fraction,below=0.001" },
  { "cudamatch max-features=20", "field=features,above=0" },
  { "cudatrack lines=l,points=<0,0,99%,99%>", "field=count,below=1" },
};

typedef struct {
  Rig *rig;
  GRand *random;
  const char *condition;
  Size size;
  GstClockTime time;

  /* This has a letter for each alarm message: 'A' raises and 'a' clears. */
  GString *posted;
  gboolean is_raised[2];
  int n_raised;
} Day;

static char
letter_of (const char *name, gboolean active)
{
  return active ? g_ascii_toupper (*name) : *name;
}

/* Alarms may have cleared only for @reason. */
static void
take_alarms (Day *day, const char *reason)
{
  GstStructure *alarm;

  while ((alarm = inbox_take_named (day->rig->inbox, "cudaalarm"))) {
    const char *name = gst_structure_get_string (alarm, "name");
    gboolean active = boolean_field (alarm, "active");

    fail_if (active == day->is_raised[*name - 'a'], "%s, then %s again",
        day->posted->str, name);
    if (!active)
      fail_unless (strstr (reason, gst_structure_get_string (alarm, "reason")));
    day->is_raised[*name - 'a'] = active;
    day->n_raised += active;
    g_string_append_c (day->posted, letter_of (name, active));
    gst_structure_free (alarm);
  }
}

static void
assert_all_cleared (Day *day, const char *reason)
{
  take_alarms (day, reason);
  fail_if (day->is_raised[0] || day->is_raised[1], "no %s", reason);
}

static void
set_alarms (Day *day)
{
  g_autofree char *alarms = one_in (day->random, 3)
      ? g_strdup_printf ("b,%s,release=0.1", day->condition)
      : g_strdup_printf (
            "a,%s; b,zone=z,%s,hold=0.2", day->condition, day->condition);

  g_object_set (day->rig->first, "alarms", alarms, NULL);
}

static void
feed_frame (Day *day)
{
  static const GstClockTime steps[] = { 0, 1, FRAME_DURATION, FRAME_DURATION,
    FRAME_DURATION, 7 * GST_SECOND, 86400 * GST_SECOND };
  GRand *random = day->random;
  g_autoptr (RefPicture) in = one_in (random, 2)
      ? picture_new_flat (FORMAT (NV12), day->size.width, day->size.height, 20)
      : picture_new_noise (FORMAT (NV12), day->size.width, day->size.height,
            g_rand_int (random));
  GstClockTime step = PICK (random, steps);

  day->time = one_in (random, 10) ? day->time - MIN (step, day->time)
                                  : day->time + step;
  gst_buffer_unref (rig_feed_at (day->rig, in,
      one_in (random, 4) ? GST_CLOCK_TIME_NONE : day->time,
      one_in (random, 2) ? GST_CLOCK_TIME_NONE : FRAME_DURATION));
  take_alarms (day, "condition removed");
}

static void
take_step (Day *day)
{
  Rig *rig = day->rig;

  switch (random_int (day->random, 0, 50)) {
    case 0:
      rig_flush (rig);
      break;
    case 1:
      gst_element_set_state (rig->bin, GST_STATE_READY);
      assert_all_cleared (day, "end");
      fail_unless (rig_start (rig));
      break;
    case 2:
      gst_harness_push_event (rig->harness, gst_event_new_eos ());
      assert_all_cleared (day, "end");
      rig_flush (rig);
      break;
    case 3:
      gst_harness_push_event (rig->harness,
          gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM,
              gst_structure_new (GST_CF_SIGNAL_EVENT, "lost", G_TYPE_BOOLEAN,
                  TRUE, "alarm", GST_TYPE_STRUCTURE, NULL, NULL)));
      assert_all_cleared (day, "lost");
      break;
    case 4:
      day->size = (Size){ random_int (day->random, 40, 120),
        random_int (day->random, 40, 120) };
      break;
    case 5:
      set_alarms (day);
      break;
    case 6:
      g_object_set (rig->first, "interval",
          random_int (day->random, 0, 2) * FRAME_DURATION, NULL);
      break;
    default:
      feed_frame (day);
  }
}

/* json-glib forgives much, so the numbers are checked against JSON's grammar.
 */
static void
check_log (const char *path, const char *posted)
{
  g_autoptr (GRegex) grammar = g_regex_new (
      "^(?<v>\\{((?<m>(?&s):(?&v))(,(?&m))*)?\\}|\\[((?&v)(,(?&v))*)?\\]|"
      "(?<s>\"([^\"\\\\\\x00-\\x1f]|\\\\[\"\\\\]|\\\\u[0-9a-f]{4})*\")|"
      "-?(0|[1-9]\\d*)(\\.\\d+)?(e[-+]?\\d+)?|true|false|null)$",
      0, 0, NULL);
  g_autoptr (GString) logged = g_string_new (NULL);
  g_autofree char *text = NULL;

  fail_unless (g_file_get_contents (path, &text, NULL, NULL));
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  for (char **line = lines; *line; line++) {
    fail_unless (g_regex_match (grammar, *line, 0, NULL), "%s", *line);

    g_autoptr (JsonNode) node = json_from_string (*line, NULL);
    JsonObject *fields = json_node_get_object (node);
    if (json_object_has_member (fields, "active"))
      g_string_append_c (logged,
          letter_of (json_object_get_string_member (fields, "name"),
              json_object_get_boolean_member (fields, "active")));
  }
  assert_equals_string (logged->str, posted);
}

TEST_EACH (test_days, analyser, analysers)
{
  for (int seed = 0; seed < N_DAYS; seed++) {
    g_autoptr (Rig) rig = rig_new (analyser.line, NULL);
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (GString) posted = g_string_new (NULL);
    g_autofree char *path = new_temporary_file ();
    Day day = { rig, random, analyser.condition, { 96, 80 }, .posted = posted };

    g_object_set (rig->first, "log-location", path, "post-messages", FALSE,
        "zones", "z,width=90%,height=90%,label=a\t\"b\"\\", NULL);
    set_alarms (&day);
    for (int i = 0; i < N_STEPS; i++)
      take_step (&day);
    gst_element_set_state (rig->bin, GST_STATE_READY);
    assert_all_cleared (&day, "end");

    fail_unless (day.n_raised >= 5, "seed %d raised %d", seed, day.n_raised);
    check_log (path, posted->str);
    g_remove (path);
  }
}
