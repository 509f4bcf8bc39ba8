/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfupstream.h"

static gboolean
add_pad (GstPad *pad, gpointer pads)
{
  g_ptr_array_add (pads, gst_object_ref (pad));
  return FALSE;
}

static GPtrArray *
list_internal_links (GstPad *pad)
{
  GPtrArray *pads = g_ptr_array_new_with_free_func (gst_object_unref);

  gst_pad_forward (pad, add_pad, pads);
  return pads;
}

/* Returns the sink pad whose frames reach @sinkpad in the same format, or NULL
 * after a source, a mixer or a converter. */
static GstPad *
step_upstream (GstPad *sinkpad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sinkpad);

  if (!peer)
    return NULL;

  g_autoptr (GstElement) element = gst_pad_get_parent_element (peer);
  g_autoptr (GPtrArray) inputs = list_internal_links (peer);
  const char *kind = element
      ? gst_element_get_metadata (element, GST_ELEMENT_METADATA_KLASS)
      : NULL;

  if (inputs->len != 1 || (kind && strstr (kind, "Converter")))
    return NULL;
  return gst_object_ref (inputs->pdata[0]);
}

gboolean
gst_cf_upstream_has_tee (GstPad *sinkpad)
{
  GstPad *next = step_upstream (sinkpad);

  while (next) {
    g_autoptr (GstPad) pad = next;
    g_autoptr (GPtrArray) outputs = list_internal_links (pad);

    /* A demuxer has several outputs too, but they have caps of their own. */
    if (outputs->len > 1)
      return GST_PAD_IS_PROXY_CAPS (pad);
    next = step_upstream (pad);
  }
  return FALSE;
}
