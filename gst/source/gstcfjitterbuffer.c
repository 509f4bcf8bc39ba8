/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfjitterbuffer.h"

G_DEFINE_QUARK (gst_cf_jitter_buffer_has_eos, has_eos)

/* Going to PLAYING wakes the timer thread. */
static void
wake_timers (GstElement *buffer)
{
  if (!GST_STATE_TRYLOCK (buffer))
    return;
  if (GST_STATE (buffer) == GST_STATE_PLAYING) {
    gst_element_set_state (buffer, GST_STATE_PAUSED);
    gst_element_set_state (buffer, GST_STATE_PLAYING);
  }
  GST_STATE_UNLOCK (buffer);
}

static GstPadProbeReturn
on_event_in (GstPad *pad, GstPadProbeInfo *info, gpointer buffer)
{
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_EOS) {
    g_object_set_qdata (buffer, has_eos_quark (), buffer);
    wake_timers (buffer);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_packet_out (GstPad *pad, GstPadProbeInfo *info, gpointer buffer)
{
  if (g_object_get_qdata (buffer, has_eos_quark ()))
    wake_timers (buffer);
  return GST_PAD_PROBE_OK;
}

void
gst_cf_jitter_buffer_repair (GstElement *buffer)
{
  gst_pad_add_probe (buffer->sinkpads->data,
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_event_in, buffer, NULL);
  gst_pad_add_probe (buffer->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      on_packet_out, buffer, NULL);
}
