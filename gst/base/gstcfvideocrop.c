/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfvideocrop.h"

static gboolean
takes_any_memory (GstPad *pad)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (pad);

  for (guint i = 0; i < gst_caps_get_size (template); i++) {
    if (gst_caps_features_is_any (gst_caps_get_features (template, i)))
      return TRUE;
  }
  return gst_caps_is_any (template);
}

static gboolean
look_beyond (GstPad *pad, gpointer unused)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);

  if (!peer || !takes_any_memory (peer))
    return FALSE;

  g_autoptr (GstElement) element = gst_pad_get_parent_element (peer);
  return (element &&
             g_str_equal (G_OBJECT_TYPE_NAME (element), "GstVideoCrop")) ||
      gst_pad_forward (peer, look_beyond, NULL);
}

gboolean
gst_cf_pad_meets_videocrop (GstPad *pad)
{
  return look_beyond (pad, NULL);
}
