/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gst/cuda/gstcfcontext.h"

/* Notes an upload from @buffer. System memory that keeps coming back to one
 * @uploader, a stream's serial, is pinned until it is freed, which makes its
 * uploads several times faster. Returns whether all of @buffer is pinned. */
gboolean gst_cf_pin_if_recurring (
    GstCfContext *context, GstBuffer *buffer, guint uploader);
