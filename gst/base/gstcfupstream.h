/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/gst.h>

/* Returns whether @sinkpad must agree on a format with other branches, because
 * it follows a tee and no converter lies between them. */
gboolean gst_cf_upstream_has_tee (GstPad *sinkpad);
