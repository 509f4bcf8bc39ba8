/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/pipeline.h"

#include "python/native/loan.h"

#include <pthread.h>

#define FIRST "cudafilters-first"
#define LAST "cudafilters-last"

/* Python gets these formats, unless the filters ask for something else. */
#define USUAL_CAPS "video/x-raw,format={RGB,GRAY8,GRAY16_LE}; other/tensors"

/* This counts the forks that have led to this process. */
static int generation;

static void
note_fork (void)
{
  generation++;
}

static gpointer
watch_forks (gpointer unused)
{
  pthread_atfork (NULL, NULL, note_fork);
  return NULL;
}

typedef void (*Visitor) (GstElement *element, Pipeline *self);

static void
visit (GstBin *bin, Visitor visitor, Pipeline *self)
{
  g_autoptr (GstIterator) elements = gst_bin_iterate_recurse (bin);
  g_auto (GValue) item = G_VALUE_INIT;

  while (gst_iterator_next (elements, &item) == GST_ITERATOR_OK)
    visitor (g_value_get_object (&item), self);
}

static gboolean
is_ours (GstElement *element)
{
  GstPluginFeature *factory = (gpointer) gst_element_get_factory (element);

  return factory &&
      g_strcmp0 (gst_plugin_feature_get_plugin_name (factory), "cudafilters") ==
      0;
}

static gboolean
has_property (GstElement *element, const char *name)
{
  return g_object_class_find_property (G_OBJECT_GET_CLASS (element), name) !=
      NULL;
}

GstElement *
pipeline_add (Pipeline *self, const char *factory, GError **error)
{
  GstElement *element = gst_element_factory_make (factory, NULL);

  if (element)
    gst_bin_add (GST_BIN (self->pipeline), element);
  else
    g_set_error (error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN,
        "GStreamer has no element \"%s\"", factory);
  return element;
}

static gboolean
get_shape (const GstCaps *caps, gint *n, gint *d)
{
  GstVideoInfo info;

  return caps && gst_video_info_from_caps (&info, caps) &&
      gst_util_fraction_multiply (
          info.width, info.height, info.par_n, info.par_d, n, d);
}

/* A scaler adds borders if it changes the display aspect ratio. It moves metas
 * as if it had stretched the picture. */
static GstPadProbeReturn
note_borders (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstElement *scaler = GST_PAD_PARENT (pad);
  Pipeline *self = user_data;
  gint in_n, in_d, out_n, out_d;
  gboolean adds_borders;
  GstCaps *out;

  if (GST_EVENT_TYPE (info->data) != GST_EVENT_CAPS)
    return GST_PAD_PROBE_OK;

  /* The sink pad's own caps are stored only after this event has passed. */
  g_autoptr (GstPad) upstream = gst_pad_get_peer (scaler->sinkpads->data);
  g_autoptr (GstCaps) in = gst_pad_get_current_caps (upstream);
  gst_event_parse_caps (info->data, &out);
  g_object_get (scaler, "add-borders", &adds_borders, NULL);
  if (adds_borders && get_shape (in, &in_n, &in_d) &&
      get_shape (out, &out_n, &out_d) && (in_n != out_n || in_d != out_d)) {
    g_autofree char *name =
        g_strconcat (GST_OBJECT_NAME (gst_element_get_factory (scaler)),
            " with borders", NULL);

    g_atomic_pointer_set (&self->untracked, g_intern_string (name));
  }
  return GST_PAD_PROBE_OK;
}

static void
survey_filter (GstElement *element, Pipeline *self)
{
  static const char *const untracked[] = { "aspectratiocrop", "videobox",
    "videocrop", "videoflip", NULL };
  GstElementFactory *factory = gst_element_get_factory (element);

  if (!factory)
    return;
  if (is_ours (element)) {
    self->has_own_filters = TRUE;
    /* The results are read from the metas. */
    if (has_property (element, "post-messages"))
      g_object_set (element, "post-messages", FALSE, NULL);
  } else if (g_strv_contains (untracked, GST_OBJECT_NAME (factory))) {
    self->untracked = g_intern_string (GST_OBJECT_NAME (factory));
  } else if (has_property (element, "add-borders") && element->srcpads &&
      element->sinkpads) {
    gst_pad_add_probe (element->srcpads->data,
        GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, note_borders, self, NULL);
  }
}

/* While a thread parses, this is where its first complaint goes. */
static GPrivate refusal;

/* GObject only logs a value that is out of range, and keeps the old one. */
static void
note_refusal (
    const char *domain, GLogLevelFlags level, const char *text, gpointer unused)
{
  GError **error = g_private_get (&refusal);

  if (!error)
    g_log_default_handler (domain, level, text, NULL);
  else if (!*error)
    g_set_error_literal (
        error, GST_PARSE_ERROR, GST_PARSE_ERROR_COULD_NOT_SET_PROPERTY, text);
}

static gboolean
parse (Pipeline *self, const char *description, GError **error)
{
  const char *domain = "GLib-GObject";
  g_autoptr (GError) refused = NULL;
  guint handler = g_log_set_handler (
      domain, G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL, note_refusal, NULL);

  g_private_set (&refusal, &refused);
  self->pipeline = gst_parse_launch_full (
      description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  g_private_set (&refusal, NULL);
  g_log_remove_handler (domain, handler);
  if (!self->pipeline)
    return FALSE;

  gst_object_ref_sink (self->pipeline);
  if (!refused)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&refused));
  return FALSE;
}

/* The cause is often only in the debug text, after the first line, which names
 * a place in the source code. */
static void
note_failure (Pipeline *self, GstMessage *message)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *debug = NULL;

  gst_message_parse_error (message, &error, &debug);

  const char *detail = debug ? strchr (debug, '\n') : NULL;
  GError *failure = g_error_new (error->domain, error->code, "%s: %s%s",
      GST_MESSAGE_SRC_NAME (message), error->message, detail ? detail : "");
  if (!g_atomic_pointer_compare_and_exchange (&self->failure, NULL, failure))
    g_error_free (failure);
}

/* Only warnings stay on the bus. Nobody would read the other messages, and they
 * would pile up. */
static GstBusSyncReply
handle_message (GstBus *bus, GstMessage *message, gpointer user_data)
{
  Pipeline *self = user_data;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    return GST_BUS_PASS;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    note_failure (self, message);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    g_async_queue_push (self->endings, self);
  if (gst_message_has_name (message, "cudaalarm") ||
      gst_message_has_name (message, "cudaevent"))
    g_async_queue_push (self->events, gst_message_ref (message));
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static GstElement *
find_child (Pipeline *self, const char *name)
{
  GstElement *child = gst_bin_get_by_name (GST_BIN (self->pipeline), name);

  gst_object_unref (child);
  return child;
}

/* Without a "!" between two elements, the parser makes two chains. */
static gboolean
check_links (Pipeline *self, GError **error)
{
  for (GList *item = GST_BIN_CHILDREN (self->pipeline); item;
       item = item->next) {
    GstElement *element = item->data;

    if (element != self->last && element->numsrcpads == 1 &&
        !gst_pad_is_linked (element->srcpads->data)) {
      g_set_error (error, GST_PARSE_ERROR, GST_PARSE_ERROR_LINK,
          "nothing is linked to the output of %s. Is a \"!\" missing?",
          GST_OBJECT_NAME (element));
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
pipeline_init (Pipeline *self, const char *filters, GError **error)
{
  /* With an element at each end, the filters may begin and end with caps. */
  g_autofree char *description = g_strconcat ("identity name=" FIRST " ! ",
      filters, *filters ? " ! " : "", "identity name=" LAST, NULL);
  static GOnce once = G_ONCE_INIT;

  g_once (&once, watch_forks, NULL);
  *self = (Pipeline){ .device = LOAN_HOST,
    .generation = generation,
    .endings = g_async_queue_new (),
    .events = g_async_queue_new_full ((GDestroyNotify) gst_message_unref) };
  gboolean is_parsed = parse (self, description, error);
  if (is_parsed) {
    self->first = find_child (self, FIRST);
    self->last = find_child (self, LAST);
  }
  if (!is_parsed || !check_links (self, error)) {
    g_prefix_error (error, "In the filters \"%s\": ", filters);
    return FALSE;
  }

  visit (GST_BIN (self->pipeline), survey_filter, self);
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (self->pipeline), handle_message, self, NULL);
  return TRUE;
}

GstPad *
pipeline_add_sink (Pipeline *self, gboolean as_array, GError **error)
{
  g_autoptr (GstCaps) usual = gst_caps_from_string (USUAL_CAPS);
  g_autoptr (GstCaps) possible =
      gst_pad_query_caps (self->last->srcpads->data, usual);
  GstElement *sink = pipeline_add (self, "appsink", error);
  GstElement *before = self->last;

  if (!sink)
    return NULL;
  as_array &= !gst_caps_is_empty (possible);

  /* Each of our elements converts its own output, if it is asked to. */
  if (as_array && !self->has_own_filters) {
    before = pipeline_add (self, "cudarescale", error);
    if (!before)
      return NULL;
  }

  g_object_set (sink, "sync", FALSE, "async", FALSE, "caps",
      as_array ? usual : NULL, NULL);
  if ((before == self->last || gst_element_link (self->last, before)) &&
      gst_element_link (before, sink))
    return sink->sinkpads->data;
  g_set_error_literal (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
      "The filters put out nothing that can be read");
  return NULL;
}

static gboolean
has_backend (GstElement *element, const char *property, const char *nick)
{
  GParamSpecEnum *backends = G_PARAM_SPEC_ENUM (
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), property));
  int backend;

  g_object_get (element, property, &backend, NULL);
  return backend ==
      g_enum_get_value_by_nick (backends->enum_class, nick)->value;
}

/* What the filters themselves say takes precedence. */
static void
assign_device (GstElement *element, Pipeline *self)
{
  int device_id;

  if (!is_ours (element))
    return;
  g_object_get (element, "cuda-device-id", &device_id, NULL);
  if (self->device >= 0 && device_id < 0)
    g_object_set (element, "cuda-device-id", self->device, NULL);
  if (self->device == LOAN_HOST && has_backend (element, "backend", "auto"))
    gst_util_set_object_arg (G_OBJECT (element), "backend", "cpu");
}

/* Ours start first, so that nvcodec's elements get the primary context from
 * them, and do not make one of their own. */
static void
open_filter (GstElement *element, Pipeline *self)
{
  if (is_ours (element) && !GST_IS_BIN (element) &&
      GST_OBJECT_PARENT (element) == GST_OBJECT (self->pipeline))
    gst_element_set_state (element, GST_STATE_READY);
}

/* Our elements know their back end from the READY state on. Those without a
 * cuda-device-id use the device of an element that has one. Those before the
 * filters do not count, so that filters on the CPU give arrays on the host. */
static void
note_device (GstElement *element, Pipeline *self)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (self->first->sinkpads->data);
  gboolean is_before = (peer && GST_PAD_PARENT (peer) == element) ||
      GST_OBJECT_FLAG_IS_SET (element, GST_ELEMENT_FLAG_SOURCE) ||
      is_ours (GST_ELEMENT_PARENT (element));
  int device_id;

  if (!is_ours (element) || is_before)
    return;
  g_object_get (element, "cuda-device-id", &device_id, NULL);
  if (has_backend (element, "active-backend", "cuda"))
    self->device = MAX (self->device, MAX (device_id, 0));
}

static gboolean
enter_state (Pipeline *self, GstState state, GError **error)
{
  GstStateChangeReturn result = gst_element_set_state (self->pipeline, state);

  self->is_live |= result == GST_STATE_CHANGE_NO_PREROLL;
  if (result != GST_STATE_CHANGE_FAILURE)
    return TRUE;
  if (!pipeline_has_failed (self, error))
    g_set_error_literal (error, GST_CORE_ERROR, GST_CORE_ERROR_STATE_CHANGE,
        "An element did not start, and gave no reason; GST_DEBUG=2 may log it");
  return FALSE;
}

gboolean
pipeline_start (Pipeline *self, int device, GError **error)
{
  GstBin *bin = GST_BIN (self->pipeline);

  self->device = device;
  visit (bin, assign_device, self);
  visit (bin, open_filter, self);
  self->device = LOAN_HOST;
  if (!enter_state (self, GST_STATE_READY, error))
    return FALSE;
  visit (bin, note_device, self);
  return enter_state (self, GST_STATE_PAUSED, error) &&
      enter_state (self, GST_STATE_PLAYING, error);
}

static void
close_element (GstElement *element, Pipeline *self)
{
  gst_element_set_state (element, GST_STATE_NULL);
}

void
pipeline_stop (Pipeline *self)
{
  if (!self->pipeline)
    return;
  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  /* A pipeline that has never left that state does not tell its elements. */
  visit (GST_BIN (self->pipeline), close_element, self);
}

void
pipeline_clear (Pipeline *self)
{
  if (self->pipeline) {
    pipeline_stop (self);
    gst_bus_set_sync_handler (
        GST_ELEMENT_BUS (self->pipeline), NULL, NULL, NULL);
  }
  g_clear_pointer (&self->events, g_async_queue_unref);
  g_clear_pointer (&self->endings, g_async_queue_unref);
  gst_clear_object (&self->pipeline);
  g_clear_error (&self->failure);
}

gboolean
pipeline_is_inherited (const Pipeline *self)
{
  return self->generation != generation;
}

gboolean
pipeline_has_failed (Pipeline *self, GError **error)
{
  const GError *failure = g_atomic_pointer_get (&self->failure);

  if (failure && error)
    *error = g_error_copy (failure);
  return failure != NULL;
}

char *
pipeline_pop_warning (Pipeline *self)
{
  GstBus *bus = GST_ELEMENT_BUS (self->pipeline);
  g_autoptr (GstMessage) message =
      gst_bus_have_pending (bus) ? gst_bus_pop (bus) : NULL;
  g_autoptr (GError) warning = NULL;

  if (!message)
    return NULL;
  gst_message_parse_warning (message, &warning, NULL);
  return g_strdup_printf (
      "%s: %s", GST_MESSAGE_SRC_NAME (message), warning->message);
}

GstSample *
pad_make_sample (GstPad *pad, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment = NULL;

  if (event)
    gst_event_parse_segment (event, &segment);
  return gst_sample_new (buffer, caps, segment, NULL);
}

/* A pool throws away a buffer whose memory is still shared, and GStreamer frees
 * a buffer's metas before its memory. */
static gboolean
drop_memory_first (GstMiniObject *object)
{
  GstBuffer *buffer = gst_buffer_ref (GST_BUFFER_CAST (object));

  gst_buffer_remove_all_memory (buffer);
  object->dispose = NULL;
  gst_buffer_unref (buffer);
  return FALSE;
}

GstBuffer *
buffer_share (GstBuffer *buffer)
{
  GstBuffer *copy = gst_buffer_copy (buffer);

  if (buffer->pool)
    gst_buffer_add_parent_buffer_meta (copy, buffer);
  GST_MINI_OBJECT (copy)->dispose = drop_memory_first;
  return copy;
}
