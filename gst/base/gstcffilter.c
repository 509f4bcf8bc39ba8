/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file has the base class's life cycle, properties and events. */
#include "gst/analysis/gstcfsignal.h"
#include "gst/base/gstcffilter-private.h"
#include "gst/base/gstcfsettings.h"
#include "gst/engine/gstcfbuffer.h"

#define gst_cf_filter_parent_class parent_class
G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstCfFilter, gst_cf_filter, GST_TYPE_BASE_TRANSFORM)

/* Settings whose output downstream cannot accept are refused like any other
 * invalid value. */
static gboolean
configure (GstElement *element, GError **error)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (element);
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (element);
  GstCfOutput output = gst_cf_filter_describe_output (trans);
  GstCfLinks links = GST_CF_PRIVATE (element)->links;

  gst_cf_filter_cancel_head_start (trans);
  if (gst_cf_filter_needs_other_caps (trans, &output) &&
      !gst_cf_filter_plan_links (trans, &links, error))
    return FALSE;
  return !klass->configure ||
      klass->configure (GST_CF_FILTER (element), &links, error);
}

static gboolean
drain (GstBaseTransform *trans)
{
  GstCfEngine *engine = GST_CF_PRIVATE (trans)->engine;
  GError *error = NULL;

  gst_cf_filter_cancel_head_start (trans);
  if (!engine || !engine->funcs->drain || engine->funcs->drain (engine, &error))
    return TRUE;
  gst_cf_filter_fail (GST_ELEMENT (trans), error);
  return FALSE;
}

static gboolean
handle_caps_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCfEngine *engine = GST_CF_PRIVATE (trans)->engine;
  GstCaps *caps;

  gst_cf_settings_start (GST_ELEMENT (trans));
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

/* Settings are applied to the first frame. If the camera is absent at the
 * start, a mistake would stop the pipeline only hours later, when nobody
 * watches. */
static void
check_while_waiting (GstBaseTransform *trans)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);
  GstElement *element = GST_ELEMENT (trans);
  GError *error = NULL;

  gst_cf_settings_start (element);
  if (!gst_cf_settings_check_ranges (element, &error) ||
      (klass->check && !klass->check (GST_CF_FILTER (trans), &error)))
    gst_cf_filter_fail (element, error);
}

static gboolean
gst_cf_filter_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);
  const GstStructure *alarm;
  gboolean is_lost;

  if (gst_cf_signal_parse_event (event, &is_lost, &alarm) && is_lost &&
      !gst_pad_has_current_caps (trans->sinkpad))
    check_while_waiting (trans);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      return handle_caps_event (trans, event);
    case GST_EVENT_EOS:
      /* A kernel's failure is only reported when a thread waits for the GPU. */
      if (!drain (trans)) {
        gst_event_unref (event);
        return FALSE;
      }
      break;
    case GST_EVENT_FLUSH_STOP:
      drain (trans);
      GST_CF_PRIVATE (trans)->clock = (GstCfClock){ 0 };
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
  GstCfFilterPrivate *priv = GST_CF_PRIVATE (trans);

  if (GST_QUERY_TYPE (query) == GST_QUERY_CONTEXT &&
      gst_cf_backend_answer_context (&priv->choice, GST_ELEMENT (trans), query))
    return TRUE;
  if (gst_cf_backend_answer_device (GST_ELEMENT (trans), query))
    return TRUE;
  if (direction == GST_PAD_SINK &&
      gst_cf_filter_answer_private_query (trans, query))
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
  GstCfFilterPrivate *priv = GST_CF_PRIVATE (trans);

  g_atomic_int_set (&priv->error_posted, FALSE);
  g_atomic_int_set (&priv->device_failed, FALSE);
  priv->asked_of_upstream = G_MAXUINT;
  priv->has_had_frames = FALSE;
  priv->clock = (GstCfClock){ 0 };
  return TRUE;
}

static gboolean
gst_cf_filter_stop (GstBaseTransform *trans)
{
  drain (trans);
  gst_cf_settings_stop (GST_ELEMENT (trans));
  return TRUE;
}

static void
close_backend (GstElement *element)
{
  GstCfFilterPrivate *priv = GST_CF_PRIVATE (element);

  gst_cf_backend_close (&priv->choice, element);
  if (priv->engine)
    priv->engine->funcs->free (priv->engine);
  priv->engine = NULL;
}

static GstStateChangeReturn
gst_cf_filter_change_state (GstElement *element, GstStateChange transition)
{
  GstCfFilterPrivate *priv = GST_CF_PRIVATE (element);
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

static guint
find_offset (GObject *object, guint id)
{
  static const gint offsets[] = {
    [GST_CF_PROP_BACKEND] = offsetof (GstCfFilterPrivate, choice.wanted),
    [GST_CF_PROP_ACTIVE_BACKEND] = offsetof (GstCfFilterPrivate, choice.active),
    [GST_CF_PROP_CUDA_DEVICE_ID] =
        offsetof (GstCfFilterPrivate, choice.device_id),
    [GST_CF_PROP_N_THREADS] = offsetof (GstCfFilterPrivate, n_threads),
  };

  return (char *) GST_CF_PRIVATE (object) - (char *) object + offsets[id];
}

static void
gst_cf_filter_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  gst_cf_settings_set_property (object, find_offset (object, id), value, pspec);
}

static void
gst_cf_filter_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  gst_cf_settings_get_property (object, find_offset (object, id), value, pspec);
}

/* An element's default name comes from its type, and ours have a prefix that
 * users never see. So the name is made from that of the factory. */
static GObject *
gst_cf_filter_constructor (
    GType type, guint n_params, GObjectConstructParam *params)
{
  GObject *object =
      G_OBJECT_CLASS (parent_class)->constructor (type, n_params, params);

  gst_cf_settings_set_defaults (GST_ELEMENT (object));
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
  GstCfFilterPrivate *priv = gst_cf_filter_get_instance_private (filter);
  GstBaseTransform *trans = GST_BASE_TRANSFORM (filter);

  filter->priv = priv;
  gst_cf_settings_init (GST_ELEMENT (filter), configure);
  priv->choice.device_id = -1;
  priv->parent_chain = GST_PAD_CHAINFUNC (trans->sinkpad);
  gst_pad_set_chain_function (trans->sinkpad, gst_cf_filter_chain);
  gst_base_transform_set_gap_aware (trans, TRUE);
}

static void
add_pad_template (GstCfFilterClass *klass, const char *name,
    GstPadDirection direction, const char *text)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);

  if (!gst_cf_backend_shares_cuda_memory ())
    caps = gst_cf_caps_drop_cuda_memory (caps);
  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new (name, direction, GST_PAD_ALWAYS, caps));
}

void
gst_cf_filter_class_set_caps (
    GstCfFilterClass *klass, const char *sink_caps, const char *src_caps)
{
  add_pad_template (klass, "sink", GST_PAD_SINK, sink_caps);
  add_pad_template (klass, "src", GST_PAD_SRC, src_caps);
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

  gst_cf_backend_install_properties (object_class);
  gst_cf_filter_class_set_caps (klass, GST_CF_VIDEO_CAPS, GST_CF_VIDEO_CAPS);

  element_class->change_state = gst_cf_filter_change_state;

  trans_class->start = gst_cf_filter_start;
  trans_class->stop = gst_cf_filter_stop;
  trans_class->query = gst_cf_filter_query;
  trans_class->sink_event = gst_cf_filter_sink_event;
  gst_cf_filter_class_init_frames (trans_class);
  gst_cf_filter_class_init_negotiation (trans_class);
  gst_cf_filter_class_init_allocation (trans_class);

  gst_type_mark_as_plugin_api (GST_TYPE_CF_FILTER, 0);
}
