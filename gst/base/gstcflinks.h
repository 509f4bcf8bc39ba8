/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads the caps of an element's two pads into GstCfLinks, and checks them. */
#pragma once

#include "gst/base/gstcfoutput.h"
#include "gst/engine/gstcfengine.h"

gboolean gst_cf_caps_check_size (const GstCaps *caps, GError **error);

/* Fills @info for video and for a tensor, and @tensor only for a tensor. */
gboolean gst_cf_caps_parse (
    GstCaps *caps, GstVideoInfo *info, GstCfTensorInfo *tensor, GError **error);

gboolean gst_cf_links_init (GstCfLinks *links, GstCaps *in, GstCaps *out,
    const GstCfOutput *output, GError **error);

/* Sets the input's size to that of the surface in which a crop meta locates the
 * picture. */
gboolean gst_cf_links_set_surface (
    GstCfLinks *links, guint width, guint height, GError **error);
