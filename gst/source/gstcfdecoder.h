/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The last part of a connection decodes one video stream into a format that the
 * filters accept. */
#pragma once

#include "gst/source/gstcfconnection.h"

/* Adds the elements between @pad, whose stream has @caps, and the connection's
 * output. With @is_still, the stream is one image that may have EXIF tags. */
void gst_cf_decoder_attach (GstCfConnection *connection, GstPad *pad,
    const GstCaps *caps, gboolean is_still);
