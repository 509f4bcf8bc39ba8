/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* When rtpjitterbuffer lets a recording's first packet out, it sets a timer and
 * does not tell its timer thread. If no further packet comes in, its EOS waits
 * for that timer for ever, and it can never be stopped. */
#pragma once

#include <gst/gst.h>

void gst_cf_jitter_buffer_repair (GstElement *rtpjitterbuffer);
