/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfdownstream.h"

#include <gst/base/gstbasesink.h>
#include <gst/video/gstvideoaggregator.h>

static gboolean
add_peer (GstPad *srcpad, gpointer pads)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (srcpad);

  if (peer && !g_ptr_array_find (pads, peer, NULL))
    g_ptr_array_add (pads, g_steal_pointer (&peer));
  return FALSE;
}

/* Returns every sink pad that frames from @srcpad can reach. A mixer
 * makes frames of its own, and goes on without those of a live source. */
static GPtrArray *
list_pads (GstPad *srcpad, gboolean passes_mixers)
{
  GPtrArray *pads = g_ptr_array_new_with_free_func (gst_object_unref);
  GstPad *peer = gst_pad_get_peer (srcpad);

  if (peer)
    g_ptr_array_add (pads, peer);
  for (guint i = 0; i < pads->len; i++) {
    g_autoptr (GstElement) element =
        gst_pad_get_parent_element (pads->pdata[i]);

    if (passes_mixers || !GST_IS_VIDEO_AGGREGATOR (element))
      gst_pad_forward (pads->pdata[i], add_peer, pads);
  }
  return pads;
}

gboolean
gst_cf_downstream_has_muxer (GstPad *srcpad)
{
  g_autoptr (GPtrArray) pads = list_pads (srcpad, TRUE);

  for (guint i = 0; i < pads->len; i++) {
    g_autoptr (GstElement) element =
        gst_pad_get_parent_element (pads->pdata[i]);
    GstElementFactory *factory =
        element ? gst_element_get_factory (element) : NULL;

    if (factory &&
        gst_element_factory_list_is_type (
            factory, GST_ELEMENT_FACTORY_TYPE_MUXER))
      return TRUE;
  }
  return FALSE;
}

typedef struct {
  int n_fixed, n_free;
} Branches;

static gboolean
count_branch (GstPad *srcpad, gpointer user_data)
{
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (srcpad, NULL);
  Branches *branches = user_data;
  gboolean is_fixed = gst_caps_get_size (caps) > 0;

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GstStructure *fields = gst_caps_get_structure (caps, i);

    is_fixed &= gst_structure_has_field_typed (fields, "width", G_TYPE_INT) ||
        gst_structure_has_field_typed (fields, "height", G_TYPE_INT);
  }
  *(is_fixed ? &branches->n_fixed : &branches->n_free) += 1;
  return FALSE;
}

gboolean
gst_cf_downstream_has_sized_branch (GstPad *srcpad)
{
  g_autoptr (GPtrArray) pads = list_pads (srcpad, FALSE);

  for (guint i = 0; i < pads->len; i++) {
    Branches branches = { 0 };

    if (GST_PAD_IS_PROXY_CAPS (pads->pdata[i]))
      gst_pad_forward (pads->pdata[i], count_branch, &branches);
    if (branches.n_fixed > 0 && branches.n_free > 0)
      return TRUE;
  }
  return FALSE;
}

static void
restore_preroll (gpointer sink)
{
  gst_base_sink_set_async_enabled (sink, TRUE);
  gst_object_unref (sink);
}

GPtrArray *
gst_cf_downstream_skip_preroll (GstPad *srcpad)
{
  g_autoptr (GPtrArray) pads = list_pads (srcpad, FALSE);
  GPtrArray *sinks = g_ptr_array_new_with_free_func (restore_preroll);

  for (guint i = 0; i < pads->len; i++) {
    g_autoptr (GstElement) sink = gst_pad_get_parent_element (pads->pdata[i]);

    if (GST_IS_BASE_SINK (sink) &&
        gst_base_sink_is_async_enabled (GST_BASE_SINK (sink))) {
      gst_base_sink_set_async_enabled (GST_BASE_SINK (sink), FALSE);
      g_ptr_array_add (sinks, g_steal_pointer (&sink));
    }
  }
  return sinks;
}

/* Each probe holds a reference. */
struct GstCfLateError {
  /* It is held while the error is posted, so that no EOS can overtake the
   * error. */
  GMutex lock;
  GstMessage *message;
  int n_open_sinks;
};

static void
post_locked (GstCfLateError *self)
{
  GstMessage *message = g_steal_pointer (&self->message);

  if (message)
    gst_element_post_message (GST_ELEMENT (message->src), message);
}

static GstPadProbeReturn
count_eos (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstCfLateError *self = data;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);

  if (self->message && GST_EVENT_TYPE (info->data) != GST_EVENT_EOS)
    return GST_PAD_PROBE_OK;
  if (--self->n_open_sinks == 0)
    post_locked (self);
  return GST_PAD_PROBE_REMOVE;
}

static void
clear_late_error (gpointer self)
{
  g_mutex_clear (&((GstCfLateError *) self)->lock);
}

static void
unref_late_error (gpointer self)
{
  g_atomic_rc_box_release_full (self, clear_late_error);
}

GstCfLateError *
gst_cf_late_error_new (GstPad *srcpad, GstMessage *message)
{
  GstCfLateError *self = g_atomic_rc_box_new0 (GstCfLateError);
  g_autoptr (GPtrArray) pads = list_pads (srcpad, TRUE);

  g_mutex_init (&self->lock);
  g_mutex_lock (&self->lock);
  self->message = message;
  for (guint i = 0; i < pads->len; i++) {
    g_autoptr (GstElement) sink = gst_pad_get_parent_element (pads->pdata[i]);

    if (GST_IS_BASE_SINK (sink)) {
      self->n_open_sinks++;
      gst_pad_add_probe (pads->pdata[i], GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
          count_eos, g_atomic_rc_box_acquire (self), unref_late_error);
    }
  }
  if (self->n_open_sinks == 0)
    post_locked (self);
  g_mutex_unlock (&self->lock);
  return self;
}

void
gst_cf_late_error_free (GstCfLateError *self)
{
  g_mutex_lock (&self->lock);
  post_locked (self);
  g_mutex_unlock (&self->lock);
  unref_late_error (self);
}
