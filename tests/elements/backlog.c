/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A GstBus that nobody reads must stop growing. */
#include "tests/support/rig.h"

#define N_FRAMES 1000
#define MEGABYTE 1000000

/* Each message takes about 100 kB. */
#define LINE "cudaminmax histogram-bins=4096 attach-meta=false"

TEST (test_results_are_left_out_but_alarms_are_not)
{
  g_autoptr (Rig) rig = rig_new (LINE " alarms=a,field=mean,above=50", NULL);
  GstStructure *fields;
  int n_posted = 0;

  for (int i = 0; i < N_FRAMES; i++)
    assert_equals_int (
        rig_push_flat (rig, i == N_FRAMES - 1 ? 90 : 0), GST_FLOW_OK);
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "64 MB.*post-messages");

  g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");
  fail_unless (alarm);
  for (; (fields = inbox_take_statistics (rig->inbox)); n_posted++) {
    fail_if (gst_structure_has_field (fields, "skipped"));
    gst_structure_free (fields);
  }
  fail_unless (
      n_posted > 0 && n_posted * 4096 * sizeof (GValue) <= 64 * MEGABYTE);

  assert_equals_int (rig_push_flat (rig, 90), GST_FLOW_OK);
  assert_equals_int (rig_push_flat (rig, 90), GST_FLOW_OK);
  g_autoptr (GstStructure) next = inbox_take_statistics (rig->inbox);
  g_autoptr (GstStructure) last = inbox_take_statistics (rig->inbox);
  assert_equals_int (int_field (next, "skipped"), N_FRAMES - n_posted);
  fail_if (gst_structure_has_field (last, "skipped"));
}

TEST (test_a_reader_may_keep_its_messages)
{
  g_autoptr (Rig) rig = rig_new (LINE, NULL);
  g_autoptr (GstBus) bus = gst_element_get_bus (rig->bin);
  g_autoptr (GPtrArray) kept =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_message_unref);

  /* The reader stays ten frames behind, so that the bus is never empty. */
  for (int i = 0; i < N_FRAMES + 10; i++) {
    if (i < N_FRAMES)
      assert_equals_int (rig_push_flat (rig, 0), GST_FLOW_OK);
    if (i < 10)
      continue;

    GstMessage *message =
        gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT | GST_MESSAGE_WARNING);
    fail_unless (message && gst_message_has_name (message, "cudaminmax"));
    g_ptr_array_add (kept, message);
  }
}
