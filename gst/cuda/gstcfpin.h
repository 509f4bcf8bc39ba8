/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gst/cuda/gstcfcontext.h"

/* Counts an upload from @buffer by the stream with the serial @uploader. System
 * memory that one stream uploads repeatedly is pinned until it is freed, which
 * makes its uploads several times faster. Returns whether all of @buffer is
 * pinned. */
gboolean gst_cf_pin_if_recurring (
    GstCfContext *context, GstBuffer *buffer, guint uploader);
