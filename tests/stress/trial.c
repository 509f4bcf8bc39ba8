/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/stress/trial.h"

#include "tests/stress/stress.h"

#define PATIENCE (60 * G_TIME_SPAN_SECOND)

#define LOCK(trial) \
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = \
      g_mutex_locker_new (&(trial)->lock)

void
trial_fail (const Trial *trial, const char *format, ...)
{
  static const char *const sources[] = { "the offered pool", "a foreign pool",
    "fresh memory", "CUDAMemory" };
  g_autofree char *description = chain_describe (
      trial->chain, trial->setup.backend, trial->setup.n_threads);
  const GstVideoInfo *info = &trial->source.info;
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  stress_fail ("%s\n  seed %u, %s %dx%d from %s\n  %s", text, trial->setup.seed,
      GST_VIDEO_INFO_NAME (info), info->width, info->height,
      sources[trial->source.kind], description);
}

/* Takes @wrong, which may be NULL. */
static void
note_wrong (Trial *trial, guint index, char *wrong)
{
  if (wrong && !trial->wrong)
    trial->wrong = g_strdup_printf ("frame %u: %s", index, wrong);
  g_free (wrong);
}

/* Returns -1 if the message is not from one of the plugin's filters. The one
 * inside cudasrc counts. cudasrc itself passes on its source's errors. */
static int
our_stage (const Trial *trial, GstMessage *message)
{
  const char *name = GST_MESSAGE_SRC_NAME (message);

  if (g_str_equal (name, "converter"))
    return 0;
  if (!g_str_has_prefix (name, "stage"))
    return -1;

  int index = g_ascii_strtoll (name + strlen ("stage"), NULL, 10);
  const Stage *stage = &trial->chain->stages[index];
  return stage_is_ours (stage) && stage->model != &model_src ? index : -1;
}

static void
history_clear (History *history, const Stage *stage)
{
  history->is_spoilt |= history->memory && stage->model->outlives_caps;
  if (history->memory)
    stage->model->forget (g_steal_pointer (&history->memory));
  gst_clear_caps (&history->in_caps);
  gst_clear_caps (&history->out_caps);
}

/* Returns what @element, which runs @stage, should have found in @in, or NULL
 * once it is being stopped or cannot be modelled. New caps start the history
 * again. */
static GstStructure *
history_follow (History *history, const Stage *stage, GstElement *element,
    const RefPicture *in, GstClockTime elapsed)
{
  g_autoptr (GstCaps) in_caps =
      gst_pad_get_current_caps (element->sinkpads->data);
  g_autoptr (GstCaps) out_caps =
      gst_pad_get_current_caps (element->srcpads->data);

  if (!in_caps || !out_caps)
    return NULL;
  if (!history->memory || !gst_caps_is_equal (in_caps, history->in_caps) ||
      !gst_caps_is_equal (out_caps, history->out_caps)) {
    history_clear (history, stage);
    history->in_caps = g_steal_pointer (&in_caps);
    history->out_caps = g_steal_pointer (&out_caps);
  }
  return history->is_spoilt
      ? NULL
      : stage->model->follow (stage->element, in, elapsed, &history->memory);
}

static void
take_measurement (Trial *trial, GstMessage *message)
{
  const GstStructure *fields = gst_message_get_structure (message);
  guint64 timestamp;

  g_assert_true (gst_structure_get_uint64 (fields, "timestamp", &timestamp));
  guint index = timestamp / TRIAL_FRAME_TIME;
  g_assert_cmpuint (index, <, trial->sent->len);
  const ClipFrame *frame = trial->sent->pdata[index];
  int stage = our_stage (trial, message);

  trial->measurements++;
  if (!frame->out)
    return;

  if (frame->inputs[stage]) {
    g_autoptr (GstStructure) followed =
        history_follow (&trial->histories[stage], &trial->chain->stages[stage],
            GST_ELEMENT (message->src), frame->inputs[stage], TRIAL_FRAME_TIME);

    if (followed)
      note_wrong (trial, index, model_compare_results (followed, fields));
  } else if (frame->results[stage][0] &&
      !model_same_results (frame->results[stage][1], fields)) {
    note_wrong (
        trial, index, model_compare_results (frame->results[stage][0], fields));
  }
}

static void
take_error (Trial *trial, GstMessage *message)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *details = NULL;

  gst_message_parse_error (message, &error, &details);
  g_autofree char *text =
      g_strdup_printf ("%s: %s (%s)", GST_MESSAGE_SRC_NAME (message),
          error->message, details ? g_strdelimit (details, "\n", ' ') : "");

  if (our_stage (trial, message) >= 0)
    g_ptr_array_add (trial->errors, g_steal_pointer (&text));
  else if (!trial->other_error)
    trial->other_error = g_steal_pointer (&text);
  trial->interrupted = TRUE;
  g_cond_broadcast (&trial->changed);
}

static GstBusSyncReply
on_message (GstBus *bus, GstMessage *message, gpointer data)
{
  Trial *trial = data;
  LOCK (trial);

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    take_error (trial, message);
  else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ELEMENT &&
      !gst_message_has_name (message, "cudaevent") &&
      our_stage (trial, message) >= 0)
    take_measurement (trial, message);
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static GstFlowReturn
receive_frame (Trial *trial, GstPad *pad, GstBuffer *taken)
{
  g_autoptr (GstBuffer) buffer = taken;
  g_autoptr (RefPicture) picture = picture_on_pad (pad, buffer);
  LOCK (trial);
  guint index = trial->received;

  g_cond_broadcast (&trial->changed);
  if (!picture) {
    trial->interrupted = TRUE;
    return GST_FLOW_ERROR;
  }

  g_assert_cmpuint (index, <, trial->sent->len);
  const ClipFrame *frame = trial->sent->pdata[index];
  if (GST_BUFFER_PTS (buffer) != index * TRIAL_FRAME_TIME)
    note_wrong (trial, index, g_strdup ("lost, or out of order"));
  else if (frame->out && (index < CLIP_FRAMES || !trial->chain->has_history))
    note_wrong (trial, index, ref_picture_compare (frame->out, picture, 0));
  trial->received++;
  return GST_FLOW_OK;
}

/* Takes the frames before the harness would queue them. */
static GstPadProbeReturn
receive (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Trial *trial = data;

  if (info->type & GST_PAD_PROBE_TYPE_BUFFER) {
    GST_PAD_PROBE_INFO_FLOW_RETURN (info) =
        receive_frame (trial, pad, info->data);
    return GST_PAD_PROBE_HANDLED;
  }

  LOCK (trial);
  trial->ended |= GST_EVENT_TYPE (info->data) == GST_EVENT_EOS;
  g_cond_broadcast (&trial->changed);
  return GST_PAD_PROBE_OK;
}

static void
keep_feed (Trial *trial, GstObject *feed)
{
  gst_object_replace ((GstObject **) &trial->feed, feed);
}

Trial *
trial_new (const Chain *chain, TrialSetup setup)
{
  Trial *trial = g_new0 (Trial, 1);

  if (!setup.backend)
    setup.backend = check_backend ();
  if (!setup.seed)
    setup.seed = stress.seed;
  trial->chain = chain;
  trial->setup = setup;
  g_mutex_init (&trial->lock);
  g_cond_init (&trial->changed);
  trial->sent = g_ptr_array_new ();
  trial->errors = g_ptr_array_new_with_free_func (g_free);

  g_autofree char *line =
      chain_describe (chain, setup.backend, setup.n_threads);
  trial->rig = setup.own_context ? rig_prepare_without_context (line, NULL)
                                 : rig_prepare (line, NULL);
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (trial->rig->bin), on_message, trial, NULL);
  if (chain_has_cudasrc (chain)) {
    g_autoptr (GstElement) cudasrc = chain_find (trial->rig->bin, "stage", 0);

    g_signal_connect_swapped (
        cudasrc, "source-setup", G_CALLBACK (keep_feed), trial);
  }
  if (!setup.sink_lacks_video_meta)
    rig_take_video_meta (trial->rig);

  trial->source.kind = setup.source;
  trial->source.padding = setup.padding;
  gst_video_info_init (&trial->source.info);
  return trial;
}

static void
forget_run (Trial *trial)
{
  g_ptr_array_set_size (trial->sent, 0);
  g_ptr_array_set_size (trial->errors, 0);
  for (int i = 0; i < trial->chain->n_stages; i++)
    history_clear (&trial->histories[i], &trial->chain->stages[i]);
  trial->received = trial->measurements = 0;
  trial->ended = trial->interrupted = FALSE;
  g_clear_pointer (&trial->other_error, g_free);
  g_clear_pointer (&trial->wrong, g_free);
}

void
trial_free (Trial *trial)
{
  trial_stop (trial);
  rig_free (trial->rig);
  gst_clear_object (&trial->feed);
  forget_run (trial);
  g_ptr_array_unref (trial->sent);
  g_ptr_array_unref (trial->errors);
  g_cond_clear (&trial->changed);
  g_mutex_clear (&trial->lock);
  g_free (trial);
}

/* Interrupts the run unless the last step @went_well, and returns whether it
 * goes on. */
static gboolean
goes_on (Trial *trial, gboolean went_well)
{
  LOCK (trial);

  trial->interrupted |= !went_well;
  return !trial->interrupted;
}

void
trial_start (Trial *trial)
{
  GstHarness *harness = trial->rig->harness;

  forget_run (trial);
  if (!goes_on (trial, rig_start (trial->rig)))
    return;

  if (!trial->source.pad)
    gst_pad_add_probe (harness->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM,
        receive, trial, NULL);
  trial->source.pad =
      trial->feed ? trial->feed->srcpads->data : harness->srcpad;
  source_start (&trial->source);
}

static void
push (Trial *trial, GstBuffer *buffer, const ClipFrame *frame)
{
  g_mutex_lock (&trial->lock);
  GST_BUFFER_PTS (buffer) = trial->sent->len * TRIAL_FRAME_TIME;
  g_ptr_array_add (trial->sent, (gpointer) frame);
  g_mutex_unlock (&trial->lock);

  gst_buffer_add_video_region_of_interest_meta (buffer, "face", model_region.x,
      model_region.y, model_region.width, model_region.height);

  GstFlowReturn flow = gst_pad_push (trial->source.pad, buffer);
  /* A real source would do this, and cudasrc then ends its connection. */
  if (trial->feed && flow < GST_FLOW_EOS)
    GST_ELEMENT_FLOW_ERROR (trial->feed, flow);
  goes_on (trial, flow == GST_FLOW_OK);
}

void
trial_play_more (Trial *trial, int n_frames)
{
  for (int i = 0; i < n_frames && goes_on (trial, TRUE); i++) {
    const ClipFrame *frame =
        &trial->clip->frames[trial->sent->len % CLIP_FRAMES];
    GstBuffer *buffer = source_fill (&trial->source, frame->in);

    if (buffer)
      push (trial, buffer, frame);
    goes_on (trial, buffer != NULL);
  }
}

/* The models' zones are in pixels at any size, but an element would scale them.
 * So they are written anew: a rectangle moves by less than a pixel's half, and
 * a polygon repeats its first corner. */
static void
redraw_zones (Trial *trial)
{
  guint variant = ++trial->n_sizes % 200;

  for (int i = 0; i < trial->chain->n_stages; i++) {
    const char *given = model_text (trial->chain->stages[i].element, "zones");

    if (!given)
      continue;

    g_autoptr (GstElement) element = chain_find (trial->rig->bin, "stage", i);
    g_autoptr (GString) zones = g_string_new_len (given, strcspn (given, " "));
    g_autofree char *x = g_strdup_printf (",x=2.%03u,", variant);
    g_string_replace (zones, ",x=2,", x, 1);
    for (guint k = 0; k < variant; k++)
      g_string_replace (zones, "<-3,-3,", "<-3,-3,-3,-3,", 1);
    g_object_set (element, "zones", zones->str, NULL);
  }
}

void
trial_play (Trial *trial, const Clip *clip, int n_frames)
{
  if (clip->info.width != trial->source.info.width ||
      clip->info.height != trial->source.info.height) {
    trial_drain (trial);
    redraw_zones (trial);
  }
  trial->clip = clip;
  if (!goes_on (trial, TRUE) ||
      !goes_on (trial, source_negotiate (&trial->source, &clip->info)))
    return;
  if (trial->feed)
    feed_send_orientation (trial->source.pad, trial->chain->stages[0].element);
  trial_play_more (trial, n_frames);
}

static void
wait_for_sink (Trial *trial, gboolean until_ended)
{
  gint64 deadline = g_get_monotonic_time () + PATIENCE;
  LOCK (trial);

  while (!trial->interrupted &&
      (until_ended ? !trial->ended : trial->received < trial->sent->len)) {
    if (!g_cond_wait_until (&trial->changed, &trial->lock, deadline)) {
      trial_fail (
          trial, "stuck at frame %u of %u", trial->received, trial->sent->len);
      trial->interrupted = TRUE;
    }
  }
}

void
trial_drain (Trial *trial)
{
  wait_for_sink (trial, FALSE);
}

void
trial_end (Trial *trial)
{
  if (goes_on (trial, TRUE))
    gst_pad_push_event (trial->source.pad, gst_event_new_eos ());
  wait_for_sink (trial, TRUE);
}

void
trial_stop (Trial *trial)
{
  rig_stop (trial->rig);
  if (!trial->source.pad)
    return;

  source_stop (&trial->source);
  for (GstEvent *event;
       (event = gst_harness_try_pull_event (trial->rig->harness));)
    gst_event_unref (event);
  for (GstEvent *event;
       (event = gst_harness_try_pull_upstream_event (trial->rig->harness));)
    gst_event_unref (event);
}

char *
trial_verdict (const Trial *trial)
{
  guint measurements = 0;

  for (int i = 0; i < trial->chain->n_stages; i++)
    measurements += model_is_analyser (trial->chain->stages[i].model)
        ? trial->sent->len
        : 0;

  if (trial->wrong)
    return g_strdup (trial->wrong);
  if (trial->errors->len > 0)
    return g_strdup (trial->errors->pdata[0]);
  if (trial->other_error)
    return g_strdup (trial->other_error);
  if (trial->interrupted || trial->received != trial->sent->len)
    return g_strdup_printf (
        "stopped after %u frames without an error message", trial->received);
  if (trial->measurements != measurements)
    return g_strdup_printf (
        "%u measurements, not %u", trial->measurements, measurements);
  return NULL;
}

gboolean
trial_finish (Trial *trial)
{
  trial_end (trial);
  trial_stop (trial);

  g_autofree char *verdict = trial_verdict (trial);
  if (verdict)
    trial_fail (trial, "%s", verdict);
  return !verdict;
}

gboolean
trial_run (Trial *trial, const Clip *clip, int n_frames)
{
  trial_start (trial);
  trial_play (trial, clip, n_frames);
  return trial_finish (trial);
}
