/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A file that messages are appended to, as lines of JSON. */
#pragma once

#include <gst/gst.h>

typedef struct GstCfLog GstCfLog;

/* A @location of "-" is standard output. */
GstCfLog *gst_cf_log_open (const char *location, GError **error);
void gst_cf_log_close (GstCfLog *log);

gboolean gst_cf_log_write (
    GstCfLog *log, const GstStructure *message, GError **error);
