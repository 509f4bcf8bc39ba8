/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives a decoder the colour range that the coded stream states. Parsers prefer
 * the container's tag, which may be wrong: GStreamer 1.22 reads every MP4 as
 * limited range. */
#pragma once

#include <gst/gst.h>

/* Call it before @decodebin gets any caps. */
void gst_cf_color_tags_correct (GstElement *decodebin);
