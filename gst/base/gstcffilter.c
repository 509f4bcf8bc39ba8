/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class's life cycle, properties and errors. */
#include "gst/base/gstcffilter-private.h"
#include "gst/base/gstcfsettings.h"
#include "kernels/core/threads.h"

enum {
  PROP_BACKEND = 1,
  PROP_ACTIVE_BACKEND,
  PROP_CUDA_DEVICE_ID,
  PROP_N_THREADS,
};

#define gst_cf_filter_parent_class parent_class
G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstCfFilter, gst_cf_filter, GST_TYPE_BASE_TRANSFORM)

GstCfFilterPrivate *
gst_cf_filter_get_private (gpointer filter)
{
  return gst_cf_filter_get_instance_private (filter);
}

const GstCfLinks *
gst_cf_filter_get_links (GstCfFilter *filter)
{
  return &gst_cf_filter_get_private (filter)->links;
}

gboolean
gst_cf_filter_is_neutral (GstBaseTransform *trans)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);

  GST_OBJECT_LOCK (trans);
  gboolean neutral =
      klass->is_neutral && klass->is_neutral (GST_CF_FILTER (trans));
  GST_OBJECT_UNLOCK (trans);
  return neutral;
}

GstCfBackend
gst_cf_filter_active_backend (GstBaseTransform *trans)
{
  GST_OBJECT_LOCK (trans);
  GstCfBackend backend = gst_cf_filter_get_private (trans)->choice.active;
  GST_OBJECT_UNLOCK (trans);
  return backend;
}

void
gst_cf_filter_take_settings (GstBaseTransform *trans)
{
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (trans);

  GST_OBJECT_LOCK (trans);
  priv->picture =
      GST_CF_FILTER_GET_CLASS (trans)->take_settings (GST_CF_FILTER (trans));
  priv->streaming = TRUE;
  if (priv->choice.active == GST_CF_BACKEND_CPU)
    priv->engine->backend->n_threads = priv->n_threads;
  GST_OBJECT_UNLOCK (trans);
}

GstCfPicture
gst_cf_filter_get_picture (GstBaseTransform *trans)
{
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (trans);

  GST_OBJECT_LOCK (trans);
  GstCfPicture picture = priv->streaming
      ? priv->picture
      : GST_CF_FILTER_GET_CLASS (trans)->take_settings (GST_CF_FILTER (trans));
  GST_OBJECT_UNLOCK (trans);
  return picture;
}

void
gst_cf_filter_fail (GstElement *element, GError *error)
{
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (element);

  /* Errors in GStreamer's domains are about the input; the others come from the
   * back end, after which no frame can be trusted. */
  if (error->domain != GST_STREAM_ERROR && error->domain != GST_CORE_ERROR &&
      error->domain != GST_RESOURCE_ERROR &&
      error->domain != GST_LIBRARY_ERROR) {
    g_atomic_int_set (&priv->device_failed, TRUE);
    error->domain = GST_RESOURCE_ERROR;
    error->code = GST_RESOURCE_ERROR_FAILED;
  }

  if (g_atomic_int_compare_and_exchange (&priv->error_posted, FALSE, TRUE))
    gst_element_message_full (element, GST_MESSAGE_ERROR, error->domain,
        error->code, g_strdup (error->message), NULL, __FILE__, GST_FUNCTION,
        __LINE__);
  g_error_free (error);
}

static gboolean
drain (GstBaseTransform *trans)
{
  GstCfEngine *engine = gst_cf_filter_get_private (trans)->engine;
  GError *error = NULL;

  if (!engine || !engine->funcs->drain || engine->funcs->drain (engine, &error))
    return TRUE;
  gst_cf_filter_fail (GST_ELEMENT (trans), error);
  return FALSE;
}

static gboolean
handle_caps_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCfEngine *engine = gst_cf_filter_get_private (trans)->engine;
  GstCaps *caps;

  gst_cf_filter_take_settings (trans);
  if (engine->funcs->note_caps_event)
    engine->funcs->note_caps_event (engine, event);

  gboolean handled = GST_BASE_TRANSFORM_CLASS (parent_class)
                         ->sink_event (trans, gst_event_ref (event));
  gst_event_parse_caps (event, &caps);
  if (!handled)
    gst_cf_filter_explain_refusal (trans, caps);
  gst_event_unref (event);
  return handled;
}

static gboolean
gst_cf_filter_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      return handle_caps_event (trans, event);
    case GST_EVENT_EOS:
      /* A kernel's failure shows only when somebody waits for it. */
      if (!drain (trans)) {
        gst_event_unref (event);
        return FALSE;
      }
      break;
    case GST_EVENT_FLUSH_STOP:
      drain (trans);
      if (klass->reset)
        klass->reset (GST_CF_FILTER (trans));
      break;
    default:
      break;
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

static gboolean
gst_cf_filter_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (trans);

  if (GST_QUERY_TYPE (query) == GST_QUERY_CONTEXT &&
      gst_cf_backend_answer_context (&priv->choice, GST_ELEMENT (trans), query))
    return TRUE;
  if (direction == GST_PAD_SINK &&
      gst_cf_filter_answer_memory_query (trans, query))
    return TRUE;

  /* Upstream sends these when it needs its buffers back. */
  if (direction == GST_PAD_SINK &&
      (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN ||
          GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION) &&
      !drain (trans))
    return FALSE;
  return GST_BASE_TRANSFORM_CLASS (parent_class)
      ->query (trans, direction, query);
}

static gboolean
gst_cf_filter_start (GstBaseTransform *trans)
{
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (trans);

  g_atomic_int_set (&priv->error_posted, FALSE);
  g_atomic_int_set (&priv->device_failed, FALSE);
  priv->asked_of_upstream = G_MAXUINT;
  return TRUE;
}

static gboolean
gst_cf_filter_stop (GstBaseTransform *trans)
{
  drain (trans);
  GST_OBJECT_LOCK (trans);
  gst_cf_filter_get_private (trans)->streaming = FALSE;
  GST_OBJECT_UNLOCK (trans);
  return TRUE;
}

static void
close_backend (GstElement *element)
{
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (element);

  if (priv->engine)
    priv->engine->funcs->free (priv->engine);
  priv->engine = NULL;
  gst_cf_backend_close (&priv->choice, element);
}

static GstStateChangeReturn
gst_cf_filter_change_state (GstElement *element, GstStateChange transition)
{
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (element);
  GError *error = NULL;

  if (transition == GST_STATE_CHANGE_NULL_TO_READY) {
    priv->engine = gst_cf_backend_open (
        &priv->choice, element, &priv->links, gst_cf_filter_fail, &error);
    if (!priv->engine) {
      close_backend (element);
      g_atomic_int_set (&priv->error_posted, FALSE);
      gst_cf_filter_fail (element, error);
      return GST_STATE_CHANGE_FAILURE;
    }
  } else if (transition == GST_STATE_CHANGE_READY_TO_PAUSED) {
    gst_cf_backend_announce_context (&priv->choice, element);
  }

  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (parent_class)->change_state (element, transition);

  if (transition == GST_STATE_CHANGE_READY_TO_NULL)
    close_backend (element);
  return result;
}

static void
gst_cf_filter_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstCfBackendChoice *choice = &gst_cf_filter_get_private (object)->choice;

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_BACKEND:
      choice->wanted = g_value_get_enum (value);
      break;
    case PROP_CUDA_DEVICE_ID:
      choice->device_id = g_value_get_int (value);
      break;
    case PROP_N_THREADS:
      gst_cf_filter_get_private (object)->n_threads = g_value_get_uint (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
gst_cf_filter_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstCfBackendChoice *choice = &gst_cf_filter_get_private (object)->choice;

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_BACKEND:
      g_value_set_enum (value, choice->wanted);
      break;
    case PROP_ACTIVE_BACKEND:
      g_value_set_enum (value, choice->active);
      break;
    case PROP_CUDA_DEVICE_ID:
      g_value_set_int (value, choice->device_id);
      break;
    case PROP_N_THREADS:
      g_value_set_uint (value, gst_cf_filter_get_private (object)->n_threads);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

/* An element's default name comes from its type, and ours have a prefix that
 * users never see: make it cudagray0, not cfgray0. */
static GObject *
gst_cf_filter_constructor (
    GType type, guint n_params, GObjectConstructParam *params)
{
  GObject *object =
      G_OBJECT_CLASS (parent_class)->constructor (type, n_params, params);

  gst_cf_settings_init (object);
  for (guint i = 0; i < n_params; i++) {
    if (g_str_equal (params[i].pspec->name, "name") &&
        !g_value_get_string (params[i].value)) {
      g_autofree char *name = g_strdup_printf ("%s%u",
          GST_OBJECT_NAME (gst_element_get_factory (GST_ELEMENT (object))),
          g_atomic_int_add (&GST_CF_FILTER_GET_CLASS (object)->n_named, 1));

      gst_object_set_name (GST_OBJECT (object), name);
    }
  }
  return object;
}

static void
gst_cf_filter_finalize (GObject *object)
{
  close_backend (GST_ELEMENT (object));
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_filter_init (GstCfFilter *filter)
{
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (filter);
  GstBaseTransform *trans = GST_BASE_TRANSFORM (filter);

  priv->choice.device_id = -1;
  priv->parent_chain = GST_PAD_CHAINFUNC (trans->sinkpad);
  gst_pad_set_chain_function (trans->sinkpad, gst_cf_filter_chain);
  gst_base_transform_set_gap_aware (trans, TRUE);
}

static void
gst_cf_filter_class_init (GstCfFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->constructor = gst_cf_filter_constructor;
  object_class->set_property = gst_cf_filter_set_property;
  object_class->get_property = gst_cf_filter_get_property;
  object_class->finalize = gst_cf_filter_finalize;

  g_object_class_install_property (object_class, PROP_BACKEND,
      g_param_spec_enum ("backend", "Back end",
          "Where to run, from the next change out of NULL. "
          "GST_CUDAFILTERS_BACKEND in the environment decides what auto means",
          GST_TYPE_CF_BACKEND, GST_CF_BACKEND_AUTO,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (object_class, PROP_ACTIVE_BACKEND,
      g_param_spec_enum ("active-backend", "Active back end",
          "The back end in use; auto in the NULL state", GST_TYPE_CF_BACKEND,
          GST_CF_BACKEND_AUTO, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (object_class, PROP_CUDA_DEVICE_ID,
      g_param_spec_int ("cuda-device-id", "CUDA device ID",
          "The GPU to use, from the next change out of NULL; -1 is the "
          "pipeline's, or else the first",
          -1, G_MAXINT, -1, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (object_class, PROP_N_THREADS,
      g_param_spec_uint ("n-threads", "Threads",
          "The most threads that the CPU back end uses for a frame; 0 is all "
          "cores that are idle, as far as the frame repays them",
          0, CF_MAX_THREADS, 0,
          G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING |
              G_PARAM_STATIC_STRINGS));

  element_class->change_state = gst_cf_filter_change_state;

  trans_class->start = gst_cf_filter_start;
  trans_class->stop = gst_cf_filter_stop;
  trans_class->query = gst_cf_filter_query;
  trans_class->sink_event = gst_cf_filter_sink_event;
  gst_cf_filter_class_init_frames (trans_class);
  gst_cf_filter_class_init_caps (trans_class);
  gst_cf_filter_class_init_negotiation (trans_class);
  gst_cf_filter_class_init_allocation (trans_class);

  gst_type_mark_as_plugin_api (GST_TYPE_CF_FILTER, 0);
}
