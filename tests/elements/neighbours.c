/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each element runs between real decoders, encoders and GStreamer's filters. */
#include "tests/support/watch.h"

#define N_FRAMES 60
#define I420 "video/x-raw,format=I420"
/* No decoder's blocks fit this size, so their frames are padded. */
#define SOURCE \
  "videotestsrc num-buffers=%d pattern=ball foreground-color=0xffe04020 " \
  "background-color=0xff2060a0 ! " I420 ",width=120,height=66,framerate=25/1"
#define LOSSLESS_H264 "x264enc pass=quant quantizer=0 threads=1 ! avdec_h264"
#define LOOKAHEAD_H264 \
  "x264enc pass=qual quantizer=1 qp-min=1 bitrate=50000 threads=1 ! " \
  "avdec_h264"
#define FINE_VP8 "vp8enc min-quantizer=0 max-quantizer=0 deadline=1 ! vp8dec"

/* A Census counts the memories that have passed a pad and are not yet freed. */
typedef struct {
  gint alive, peak;
} Census;

static void
count_death (gpointer census)
{
  g_atomic_int_add (&((Census *) census)->alive, -1);
}

static GstPadProbeReturn
count_memory (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GQuark mark = g_quark_from_string (GST_PAD_NAME (pad));
  GstMiniObject *memory =
      GST_MINI_OBJECT (gst_buffer_peek_memory (info->data, 0));
  Census *census = data;

  if (!gst_mini_object_get_qdata (memory, mark)) {
    gint alive = g_atomic_int_add (&census->alive, 1) + 1;

    gst_mini_object_set_qdata (memory, mark, census, count_death);
    census->peak = MAX (census->peak, alive);
  }
  return GST_PAD_PROBE_OK;
}

typedef struct {
  const char *before, *behind; /* These go before and behind the element. */
  int tolerance;
} Neighbours;

typedef struct {
  int inputs, outputs;
} Peaks;

/* All but videocrop are meant to leave the picture as it is. */
static void
assert_frame (Watch *watch, const char *element, const Neighbours *neighbours)
{
  gboolean crops = g_str_has_prefix (neighbours->behind, "videocrop");
  int tolerance, none;
  g_autoptr (RefPicture) filtered =
      model_picture (element, watch->in, &watch->in->info, &tolerance);
  g_autoptr (RefPicture) expected =
      model_picture (crops ? neighbours->behind : "identity", filtered,
          &watch->in->info, &none);

  assert_picture (
      expected, watch->out, tolerance + neighbours->tolerance, element);
}

/* Plays the clip, and checks every frame. */
static Peaks
play (const char *element, const Neighbours *neighbours)
{
  static Census inputs, outputs;
  g_autofree char *source =
      g_strdup_printf (SOURCE " ! %s", N_FRAMES, neighbours->before);
  g_autofree char *line = g_strdup_printf (
      "identity name=input ! %s ! %s ! identity name=output ! %s", element,
      I420, neighbours->behind);
  g_autoptr (Watch) watch = watch_prepare (source, line);
  int n_frames = 0;

  inputs = outputs = (Census){ 0 };
  gst_pad_add_probe (pipeline_get (watch->pipeline, "input")->sinkpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, count_memory, &inputs, NULL);
  gst_pad_add_probe (pipeline_get (watch->pipeline, "output")->srcpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, count_memory, &outputs, NULL);
  pipeline_set_state (watch->pipeline, GST_STATE_PLAYING);

  for (; watch_pull (watch); n_frames++)
    assert_frame (watch, element, neighbours);
  /* videorate may repeat the last frame. */
  fail_if (n_frames < N_FRAMES, "only %d frames came", n_frames);
  pipeline_set_state (watch->pipeline, GST_STATE_NULL);
  return (Peaks){ inputs.peak, outputs.peak };
}

static const Neighbours all_neighbours[] = {
  { "x264enc threads=1 ! avdec_h264", "identity" },
  /* Each thread of this decoder keeps two frames, which show only in our pool.
   */
  { "avenc_mpeg4 ! avdec_mpeg4 max-threads=2", "identity" },
  { "vp8enc deadline=1 ! vp8dec", "identity" },
  { "vp9enc deadline=1 cpu-used=8 ! vp9dec", "identity" },
  { "jpegenc ! jpegdec", "identity" },
  { "identity", LOSSLESS_H264 },
  { "identity", FINE_VP8, 12 },
  { "identity", LOOKAHEAD_H264, 12 },
  { "x264enc threads=1 ! avdec_h264", LOOKAHEAD_H264, 12 },
  { "tee name=t ! queue max-size-buffers=1 ! fakesink async=false t.",
      "identity" },
  { "identity",
      "tee name=t ! queue max-size-buffers=1 ! fakesink async=false t." },
  { "videorate", "identity" },
  { "identity", "videorate drop-only=true" },
  { "videocrop left=6 top=2 right=2", "identity" },
  { "identity", "videocrop left=4 top=4" },
  { "compositor", "compositor" },
};

static gboolean
can_build (const char *line)
{
  g_auto (GStrv) parts = g_strsplit (line, " ! ", -1);
  gboolean found = TRUE;

  for (char **part = parts; *part; part++)
    found &= check_have_elements (strtok (*part, " "));
  return found;
}

/* Two of GStreamer's filters set the limits: one makes new frames, and one is
 * in passthrough. The slack is for the sink's queue, which the threads fill. */
TEST_EACH (test_pixels_and_peak_frames, neighbours, all_neighbours)
{
  if (!can_build (neighbours.before) || !can_build (neighbours.behind))
    return;

  const int slack = 6;
  Peaks copying = play (
      "videoconvert ! video/x-raw,format=YV12 ! videoconvert", &neighbours);
  Peaks passing = play ("identity", &neighbours);

  for (int i = 0; i < N_FILTERS; i++) {
    Peaks peaks = play (all_filters[i], &neighbours);
    gboolean passes = model_is_analyser (all_models[i]);
    Peaks limit = passes ? passing : copying;

    fail_if (peaks.inputs > limit.inputs + slack ||
            peaks.outputs > limit.outputs + slack,
        "%s between %s and %s has %d inputs and %d outputs, not about %d and "
        "%d",
        all_filters[i], neighbours.before, neighbours.behind, peaks.inputs,
        peaks.outputs, limit.inputs, limit.outputs);
  }
}

static guint
buffers_asked_for (Rig *rig, const GstVideoInfo *info)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  guint min;

  rig_set_input (rig, info, NULL);
  fail_unless (gst_pad_peer_query (rig->harness->srcpad, query));
  gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &min, NULL);
  return min;
}

static const struct {
  const char *line;
  gboolean is_passthrough;
} demands[] = {
  { "cudarescale ! video/x-raw,width=32,height=24 ! x264enc" },
  { "cudabox ! x264enc" },
  { "cudaminmax overlay=true ! x264enc" },
  { "cudaminmax ! x264enc", TRUE },
  { "cudabox radius=0 ! cudarescale ! x264enc", TRUE },
};

TEST_EACH_IF (test_encoders_demand_reaches_only_the_frames_it_holds, demand,
    demands, check_have_elements ("x264enc"))
{
  g_autoptr (Rig) rig = rig_new (demand.line, NULL);
  GstVideoInfo info;

  gst_video_info_set_format (&info, FORMAT (I420), 64, 48);
  guint min = buffers_asked_for (rig, &info);
  fail_unless (demand.is_passthrough ? min > 40 : min == 2, "%s asks for %u",
      rig->line, min);
}

/* A camera with two buffers would stall if the encoder got them. */
TEST_IF (test_encoder_gets_copies_if_upstream_was_not_warned,
    check_have_elements ("x264enc"))
{
  g_autoptr (Rig) rig = rig_new ("cudabox ! x264enc", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (I420), 64, 48, 1);

  assert_equals_int (buffers_asked_for (rig, &in->info), 2);
  rig_set (rig, "radius=0");
  for (int i = 0; i < 5; i++) {
    GstBuffer *buffer = ref_picture_to_buffer (in);
    g_autoptr (GstMemory) memory = gst_buffer_get_memory (buffer, 0);

    assert_equals_int (rig_try_push (rig, &in->info, buffer), GST_FLOW_OK);
    ASSERT_MINI_OBJECT_REFCOUNT (memory, "the input", 1);
  }
}

/* GStreamer looks for unlinked pads inside of bins too. */
TEST (test_cudasrc_in_a_bin_with_ghost_pads)
{
  g_autoptr (GstElement) bin = gst_object_ref_sink (
      gst_parse_bin_from_description ("cudasrc name=source", TRUE, NULL));
  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (bin), "source");
  g_autoptr (GstPad) target = gst_ghost_pad_get_target (bin->srcpads->data);

  assert_equals_int (bin->numpads, 1);
  fail_unless (target == source->srcpads->data);

  /* The children come and go with the READY state, even if it is not
   * reached. */
  gst_util_set_object_arg (G_OBJECT (source), "backend", "cuda");
  g_object_set (source, "cuda-device-id", 99, NULL);
  for (int i = 0; i < 2; i++) {
    fail_if (gst_element_set_state (bin, GST_STATE_READY));
    assert_equals_int (GST_BIN_NUMCHILDREN (source), 0);
  }
}
