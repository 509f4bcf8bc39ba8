/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests send events, change states, and change a playing pipeline. */
#include "tests/support/watch.h"

#define NV12 "video/x-raw,format=NV12,width=66,height=34"
/* This is more frames than the queues of a watched pipeline hold. */
#define MAX_IN_FLIGHT 30
#define QUEUE "queue max-size-buffers=3"

static const char *const chains[] = {
  "cudagray ! cudabox ! cudasobel gain=0.5 ! cudaminmax ! cudarescale",
  "cudaminmax ! " QUEUE " ! cudabox radius=3 ! " QUEUE
  " ! cudasobel output=overlay ! " QUEUE " ! cudarescale gain=0.9",
};

TEST_EACH_IF (test_flushing_seeks, chain, chains, CAN_PLAY)
{
  g_autoptr (Watch) watch = watch_new (NV12, chain);

  for (int i = 0; i < 20; i++) {
    GstClockTime target = (i * 37 % 50) * GST_SECOND;

    fail_unless (gst_element_seek_simple (watch->pipeline->element,
        GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, target));
    if (i % 3 == 1)
      continue;
    watch_check (watch, chain, 1);
    fail_unless_equals_uint64 (GST_BUFFER_PTS (watch->buffer), target);
    watch_check (watch, chain, i % 4);
  }
}

TEST_EACH_IF (test_pause, chain, chains, CAN_PLAY)
{
  g_autoptr (Watch) watch = watch_new (NV12, chain);

  for (int i = 0; i < 10; i++) {
    watch_check (watch, chain, 3);
    /* A full appsink prerolls only once it is read, so this does not wait. */
    fail_if (gst_element_set_state (watch->pipeline->element,
                 GST_STATE_PAUSED) == GST_STATE_CHANGE_FAILURE);
    fail_if (gst_element_set_state (watch->pipeline->element,
                 GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE);
  }
  watch_check (watch, chain, 3);
}

static void
assert_event_arrived (Rig *rig, GstEventType type)
{
  gboolean arrived = FALSE;

  while (gst_harness_events_in_queue (rig->harness) > 0) {
    g_autoptr (GstEvent) event = gst_harness_pull_event (rig->harness);

    arrived = GST_EVENT_TYPE (event) == type;
  }
  fail_unless (
      arrived, "%s kept back %s", rig->line, gst_event_type_get_name (type));
}

TEST_EACH (test_eos_before_caps, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, NULL);

  fail_unless (gst_harness_push_event (rig->harness, gst_event_new_eos ()));
  assert_event_arrived (rig, GST_EVENT_EOS);
}

TEST_EACH (test_gaps, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 66, 34, 1);

  rig_set_input (rig, &in->info, NULL);
  for (int i = 0; i < 3; i++) {
    fail_unless (gst_harness_push_event (rig->harness,
        gst_event_new_gap (rig->n_frames++ * FRAME_DURATION, FRAME_DURATION)));
    assert_event_arrived (rig, GST_EVENT_GAP);
    rig_check (rig, in);
  }

  /* videorate sets this flag on the frames that it repeats. */
  GstBuffer *repeated = ref_picture_to_buffer (in);
  GST_BUFFER_FLAG_SET (repeated, GST_BUFFER_FLAG_GAP);
  rig_check_buffer (rig, in, repeated);
}

TEST (test_no_timestamps)
{
  const char *line = "cudaminmax interval=1000000000 ! cudasobel ! cudabox";
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 66, 34, 1);

  rig_set_input (rig, &in->info, NULL);
  for (int i = 0; i < 3; i++) {
    fail_unless_equals_int (
        gst_harness_push (rig->harness, ref_picture_to_buffer (in)),
        GST_FLOW_OK);

    g_autoptr (GstBuffer) out = rig_pull (rig);
    g_autoptr (RefPicture) picture = rig_read (rig, out);
    fail_if (GST_BUFFER_PTS_IS_VALID (out));
    assert_modelled (line, in, picture);
  }

  g_autoptr (GstStructure) fields = inbox_take_statistics (rig->inbox);
  assert_equals_uint64 (time_field (fields, "timestamp"), GST_CLOCK_TIME_NONE);
  assert_equals_uint64 (time_field (fields, "running-time"), 0);
}

/* Sets a capsfilter, and checks frames until three have the new caps. */
static void
renegotiate (
    Watch *watch, const char *line, const char *filter, const char *caps)
{
  g_autoptr (GstCaps) wanted = gst_caps_from_string (caps);
  int n_new = 0;

  watch_set_caps (watch, filter, caps);
  for (int i = 0; i < MAX_IN_FLIGHT && n_new < 3; i++) {
    watch_check (watch, line, 1);

    g_autoptr (GstCaps) seen = gst_video_info_to_caps (
        g_str_equal (filter, "in") ? &watch->in->info : &watch->out->info);
    n_new += gst_caps_can_intersect (seen, wanted);
  }
  fail_unless (n_new == 3, "%s never took %s", line, caps);
}

TEST_EACH_IF (test_upstream_renegotiates, chain, chains, CAN_PLAY)
{
  static const char *const caps[] = {
    "video/x-raw,format=NV12,width=161,height=91",
    "video/x-raw,format=BGRx,width=161,height=91",
    "video/x-raw,format=GRAY16_LE,width=8,height=8", NV12
  };
  g_autofree char *line = g_strconcat (chain, " add-borders=false", NULL);
  g_autoptr (Watch) watch = watch_new (NV12, line);

  for (gsize i = 0; i < G_N_ELEMENTS (caps); i++)
    renegotiate (watch, line, "in", caps[i]);
}

TEST_IF (test_downstream_renegotiates, CAN_PLAY)
{
  static const char *const caps[] = { "video/x-raw,width=33,height=17",
    "video/x-raw,format=NV12,width=100,height=100",
    "video/x-raw,format=GRAY8,width=66,height=34" };
  const char *line = "cudasobel gain=0.2 ! cudarescale add-borders=false";
  g_autoptr (Watch) watch = watch_new (NV12, line);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (caps); i++)
    renegotiate (watch, line, "out", caps[i % G_N_ELEMENTS (caps)]);
}

static gboolean
last_frame_is (Watch *watch, const char *line)
{
  g_autofree char *difference = model_compare (line, watch->in, watch->out);

  return !difference;
}

/* Frames must match the line @before until one matches @after, as all later
 * ones must. */
static void
await_change (Watch *watch, const char *before, const char *after)
{
  for (int i = 0; i < MAX_IN_FLIGHT; i++) {
    fail_unless (watch_pull (watch));
    if (last_frame_is (watch, after))
      break;
    assert_modelled (before, watch->in, watch->out);
  }
  watch_check (watch, after, 3);
}

typedef struct {
  GstElement *before, *extra, *after;
} Splice;

static GstPadProbeReturn
toggle_element (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Splice *splice = data;
  GstBin *bin = GST_BIN (GST_ELEMENT_PARENT (splice->before));

  /* A link that fails shows as an error on the bus. */
  if (GST_ELEMENT_PARENT (splice->extra)) {
    gst_bin_remove (bin, splice->extra);
    gst_element_set_state (splice->extra, GST_STATE_NULL);
    gst_element_link (splice->before, splice->after);
  } else {
    gst_element_unlink (splice->before, splice->after);
    gst_bin_add (bin, splice->extra);
    gst_element_link_many (splice->before, splice->extra, splice->after, NULL);
    gst_element_sync_state_with_parent (splice->extra);
  }
  return GST_PAD_PROBE_REMOVE;
}

static const char *const extras[] = { "cudagray", "cudasobel",
  "cudabox radius=4" };

TEST_EACH_IF (test_element_comes_and_goes, element, extras, CAN_PLAY)
{
  const char *without = "cudabox name=before ! cudabox name=after radius=2";
  g_autofree char *with =
      g_strdup_printf ("cudabox ! %s ! cudabox radius=2", element);
  g_autoptr (GstElement) extra =
      gst_object_ref_sink (gst_parse_launch (element, NULL));
  g_autoptr (Watch) watch = watch_new (NV12, without);
  Splice splice = { pipeline_get (watch->pipeline, "before"), extra,
    pipeline_get (watch->pipeline, "after") };
  g_autoptr (GstPad) pad = gst_element_get_static_pad (splice.before, "src");

  for (int i = 0; i < 6; i++) {
    gst_pad_add_probe (
        pad, GST_PAD_PROBE_TYPE_IDLE, toggle_element, &splice, NULL);
    await_change (watch, i % 2 ? with : without, i % 2 ? without : with);
  }
}

typedef struct {
  const char *element, *property, *values[2];
} Flip;

static const Flip flips[] = {
  { "cudagray", "method", { "bt601", "alpha" } },
  { "cudasobel", "operator", { "simple", "sobel5" } },
  { "cudasobel", "output", { "edges", "overlay" } },
  { "cudabox", "radius", { "0", "9" } },
  { "cudarescale", "gain", { "1", "0.3" } },
};

/* This is static, because a failure leaves the test with the thread running. */
static struct {
  GObject *element;
  Flip flip;
  int stop;
} flipper;

static gpointer
flip_property (gpointer unused)
{
  for (int i = 0; !g_atomic_int_get (&flipper.stop); i = !i) {
    gst_util_set_object_arg (
        flipper.element, flipper.flip.property, flipper.flip.values[i]);
    g_usleep (100);
  }
  return NULL;
}

TEST_EACH_IF (test_property_set_from_another_thread, flip, flips, CAN_PLAY)
{
  g_autofree char *first = g_strdup_printf (
      "%s name=filter %s=%s", flip.element, flip.property, flip.values[0]);
  g_autofree char *second =
      g_strdup_printf ("%s %s=%s", first, flip.property, flip.values[1]);
  g_autoptr (Watch) watch =
      watch_new ("video/x-raw,format=RGBA,width=96,height=64", first);

  flipper.element = G_OBJECT (pipeline_get (watch->pipeline, "filter"));
  flipper.flip = flip;
  flipper.stop = FALSE;
  GThread *thread = g_thread_new ("flip", flip_property, NULL);
  for (int n_first = 0, n_second = 0; MIN (n_first, n_second) < 40;) {
    fail_unless (watch_pull (watch));
    if (last_frame_is (watch, first)) {
      n_first++;
    } else {
      assert_modelled (second, watch->in, watch->out);
      n_second++;
    }
  }
  g_atomic_int_set (&flipper.stop, TRUE);
  g_thread_join (thread);

  /* GstBaseTransform warns if the pipeline stops while it renegotiates. */
  for (int i = 0; i < MAX_IN_FLIGHT; i++)
    fail_unless (watch_pull (watch));
}

TEST_IF (test_shared_context_outlives_a_pipeline, CAN_PLAY)
{
  GstObject *context = gpu_context ();
  int references = context ? GST_OBJECT_REFCOUNT_VALUE (context) : 0;
  Watch *survivor = watch_new (NV12, chains[1]);

  for (int i = 0; i < 10; i++) {
    Watch *other = watch_new (NV12, chains[0]);

    watch_check (other, chains[0], 2);
    watch_check (survivor, chains[1], 5);
    watch_free (other);
  }
  watch_check (survivor, chains[1], MAX_IN_FLIGHT);
  watch_free (survivor);

  if (context)
    fail_unless_equals_int (GST_OBJECT_REFCOUNT_VALUE (context), references);
}

TEST_EACH (test_empty_gap_buffer_is_passed_on, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 66, 34, 1);

  for (int i = 0; i < 2; i++) {
    GstBuffer *gap = gst_buffer_new ();

    GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
    g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, gap);
    assert_equals_uint64 (gst_buffer_get_size (out), 0);
    assert_equals_uint64 (GST_BUFFER_PTS (out), 2 * i * FRAME_DURATION);
    fail_unless (GST_BUFFER_FLAG_IS_SET (out, GST_BUFFER_FLAG_GAP));
    fail_if (statistics_meta (out) || inbox_take_statistics (rig->inbox));
    rig_check (rig, in);
  }
}
