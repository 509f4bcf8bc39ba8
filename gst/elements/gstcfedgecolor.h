/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The "color" setting of the elements that draw edges over the picture. */
#pragma once

#include "gst/base/gstcffilter.h"

GParamSpec *gst_cf_edge_color_param_spec (void);

/* What to do with a frame that is to be drawn on in @color. If that cannot
 * show, posts a warning unless @warned, which it then sets. */
GstCfAction gst_cf_edge_color_action (
    GstCfFilter *filter, guint32 color, gboolean *warned);
