/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check how an element chooses its back end and CUDA context. */
#include "tests/support/child.h"
#include "tests/support/rig.h"

#define NO_DEVICE "(driver|device|without CUDA)"

TEST_EACH (test_active_backend_and_context, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_prepare (filter, NULL);

  assert_equals_string (enum_property (rig->first, "active-backend"), "auto");
  assert_equals_int (gst_element_set_state (rig->first, GST_STATE_READY),
      GST_STATE_CHANGE_SUCCESS);
  assert_equals_string (
      enum_property (rig->first, "active-backend"), check_backend ());
  fail_unless_equals_pointer (gpu_context_of (rig->first), gpu_context ());
}

TEST (test_back_ends_mix)
{
  const char *line =
      "cudabox backend=cpu ! cudasobel ! cudabox backend=cpu ! cudabox";
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 45, 21, 1);

  assert_equals_string (enum_property (rig->first, "active-backend"), "cpu");
  for (int i = 0; i < 4; i++) {
    ref_picture_fill (in, REF_PATTERN_RANDOM, i);
    rig_check (rig, in);
  }
}

TEST_EACH (test_missing_device_then_a_good_start, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_prepare (filter, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 45, 21, 1);

  rig_set (rig, "backend=cuda cuda-device-id=99");
  fail_if (rig_start (rig));
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, "99.* \\d+ CUDA device");

  rig_set (rig, "backend=auto cuda-device-id=0");
  fail_unless (rig_start (rig), "%s", inbox_error_text (rig->inbox));
  rig_check (rig, in);
}

static const struct {
  const char *variable, *properties, *output;
} without_device[] = {
  { NULL, "",
      "warning: .*CPU.*" NO_DEVICE ".*\neos: reached\n(cpu ){N_FILTERS}" },
  { "auto", "", "warning: .*\neos: reached\n(cpu ){N_FILTERS}" },
  { "cpu", "", "eos: reached\n(cpu ){N_FILTERS}" },
  { "cuda", "backend=cpu", "eos: reached\n(cpu ){N_FILTERS}" },
  { "cuda", "", "refused\nerror: .*" NO_DEVICE ".*\n(auto ){N_FILTERS}" },
  { "cpu", "backend=cuda",
      "refused\nerror: .*" NO_DEVICE ".*\n(auto ){N_FILTERS}" },
  { NULL, "cuda-device-id=0",
      "refused\nerror: .*0 CUDA devices.*\n(auto ){N_FILTERS}" },
  { "gpu", "",
      "refused\nerror: .*GST_CUDAFILTERS_BACKEND.*\n(auto ){N_FILTERS}" },
};

TEST_EACH_IF (test_all_elements_without_a_device, run, without_device, CAN_PLAY)
{
  g_autoptr (Child) child = child_new ();

  child_set (child, "CUDA_VISIBLE_DEVICES", "");
  child_set (child, "GST_CUDAFILTERS_BACKEND", run.variable);
  child_expect (child, run.output, "run", run.properties, NULL);
}

/* A buffer holds the context past the pipeline's end, and no longer. */
TEST_IF (test_a_pipeline_makes_one_context, gpu_context () && CAN_PLAY)
{
  static gpointer context;
  Pipeline *pipeline = pipeline_new_without_context (
      "videotestsrc num-buffers=1 pattern=white ! "
      "video/x-raw,format=RGB,width=64,height=48 ! cudagray name=first ! "
      "queue ! cudabox name=last ! appsink name=sink");

  pipeline_set_state (pipeline, GST_STATE_PLAYING);
  context = gpu_context_of (pipeline_get (pipeline, "first"));
  fail_unless (context);
  fail_unless_equals_pointer (
      gpu_context_of (pipeline_get (pipeline, "last")), context);
  g_object_add_weak_pointer (context, &context);

  GstSample *sample = pipeline_pull (pipeline);
  pipeline_free (pipeline);

  g_autoptr (RefPicture) picture = picture_from_caps (
      gst_sample_get_caps (sample), gst_sample_get_buffer (sample));
  assert_flat (picture, 0, 255);
  gst_sample_unref (sample);

  /* The thread that completed the state change may still hold the pipeline. */
  for (int i = 0; i < 1000 && g_atomic_pointer_get (&context); i++)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  fail_if (context, "the context outlived its last buffer");
}

TEST_IF (test_null_state_lets_go_of_the_context, gpu_context () && CAN_PLAY)
{
  static gpointer context;
  g_autoptr (Pipeline) pipeline = pipeline_new_without_context (
      "videotestsrc num-buffers=2 ! cudabox name=box ! cudaminmax ! fakesink");

  pipeline_run_to_end (pipeline);
  context = gpu_context_of (pipeline_get (pipeline, "box"));
  fail_unless (context);
  g_object_add_weak_pointer (context, &context);

  pipeline_set_state (pipeline, GST_STATE_NULL);
  /* Reading the bus frees the message that announced the context. */
  inbox_error_text (pipeline->inbox);
  fail_if (context, "the stopped pipeline keeps its context");
}

/* decodebin adds a decoder in this way when the pipeline restarts. */
TEST_IF (test_late_element_gets_the_context_after_a_restart,
    gpu_context () && CAN_PLAY)
{
  g_autoptr (Pipeline) pipeline = pipeline_new_without_context (
      "videotestsrc ! cudabox name=first ! fakesink");
  GstElement *late = gst_element_factory_make ("cudagray", NULL);

  pipeline_set_state (pipeline, GST_STATE_PAUSED);
  pipeline_set_state (pipeline, GST_STATE_READY);
  pipeline_set_state (pipeline, GST_STATE_PAUSED);
  fail_unless (gst_bin_add (GST_BIN (pipeline->element), late));
  fail_unless (gst_element_sync_state_with_parent (late));
  fail_unless (gpu_context_of (late));
  fail_unless_equals_pointer (
      gpu_context_of (late), gpu_context_of (pipeline_get (pipeline, "first")));
}

static gint querying;

static gpointer
keep_querying (gpointer element)
{
  gboolean always_ours = TRUE;

  while (g_atomic_int_get (&querying)) {
    GstObject *context = gpu_context_of (element);

    always_ours &= !context || context == gpu_context ();
  }
  return GINT_TO_POINTER (always_ours);
}

TEST_IF (test_context_query_during_state_changes, gpu_context ())
{
  g_autoptr (Rig) rig = rig_prepare ("cudabox", NULL);

  g_atomic_int_set (&querying, TRUE);
  GThread *thread = g_thread_new ("query", keep_querying, rig->first);
  for (int i = 0; i < 200; i++)
    assert_equals_int (gst_element_set_state (rig->first,
                           i % 2 ? GST_STATE_NULL : GST_STATE_READY),
        GST_STATE_CHANGE_SUCCESS);
  g_atomic_int_set (&querying, FALSE);
  fail_unless (g_thread_join (thread));
}
