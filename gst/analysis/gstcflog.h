/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A file or a pipe that messages are appended to, as lines of JSON. Elements
 * that name the same location share one, and may use it on any thread. */
#pragma once

#include <gst/gst.h>

typedef struct GstCfLog GstCfLog;

/* A @location of "-" is standard output. */
GstCfLog *gst_cf_log_open (const char *location, GError **error);
void gst_cf_log_close (GstCfLog *log);

/* Writes @message, unless it is NULL, after any lines that are still waiting.
 * This waits for a slow reader only while @element is playing and not flushing.
 */
gboolean gst_cf_log_write (GstCfLog *log, GstElement *element,
    const GstStructure *message, GError **error);

/* Returns TRUE only to the first of the log's users that asks about @event. */
gboolean gst_cf_log_claim (GstCfLog *log, GstEvent *event);
