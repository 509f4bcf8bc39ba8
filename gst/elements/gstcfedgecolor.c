/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfedgecolor.h"

#include "gst/base/gstcfsettings.h"

GParamSpec *
gst_cf_edge_color_param_spec (void)
{
  return g_param_spec_uint ("color", "Color",
      "The overlay's edges as 0xAARRGGBB; alpha blends", 0, G_MAXUINT32,
      0xff00ff00, GST_CF_CONTROLLABLE);
}

GstCfAction
gst_cf_edge_color_action (GstCfFilter *filter, guint32 color, gboolean *warned)
{
  if (color >> 24 != 0)
    return GST_CF_ACTION_TRANSFORM;

  /* A colour of 0 is a way to hide the edges; any other has lost its alpha. */
  if (color != 0 && !*warned) {
    *warned = TRUE;
    GST_ELEMENT_WARNING (filter, RESOURCE, SETTINGS,
        ("The edges do not show, as the color's alpha is 0: for an opaque one, "
         "set color=0xff%06x",
            color),
        (NULL));
  }
  return GST_CF_ACTION_FORWARD;
}
