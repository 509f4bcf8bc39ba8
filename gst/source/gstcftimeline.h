/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The element that every connection of a cudasrc feeds. It makes one stream of
 * them, in which every frame has a timestamp and timestamps rise, and it tells
 * the application and the analysers when the signal is lost. */
#pragma once

#include <gst/gst.h>

#define GST_TYPE_CF_TIMELINE (gst_cf_timeline_get_type ())
G_DECLARE_FINAL_TYPE (
    GstCfTimeline, gst_cf_timeline, GST, CF_TIMELINE, GstElement)

/* Call this before each start. @joins says that successive connections are
 * joined into one stream. That stream has a segment of its own, in which
 * timestamps are running times, and a loss raises an alarm. @latency applies to
 * live streams whose source element does not state one. */
void gst_cf_timeline_reset (
    GstCfTimeline *timeline, gboolean joins, GstClockTime latency);

/* Returns the pipeline's running time, which stands still unless it plays. */
GstClockTime gst_cf_timeline_get_running_time (GstCfTimeline *timeline);

/* A connection is about to push its first frame. */
void gst_cf_timeline_begin (GstCfTimeline *timeline, gboolean is_live);

/* Reports a lost signal, after the frames so far. Returns FALSE if this loss
 * has already been reported. */
gboolean gst_cf_timeline_lose (GstCfTimeline *timeline);

/* Waits until a file's frames have left all queues. A live stream is not waited
 * for, since a recorder may hold its last frames until more arrive. */
void gst_cf_timeline_drain (GstCfTimeline *timeline);

/* Refuses further frames, and pushes @eos from another thread. */
void gst_cf_timeline_end (GstCfTimeline *timeline, GstEvent *eos);

/* The first returns whether gst_cf_timeline_end() was called. The second
 * returns whether downstream has refused a frame with a fatal flow error. */
gboolean gst_cf_timeline_has_ended (GstCfTimeline *timeline);
gboolean gst_cf_timeline_was_refused (GstCfTimeline *timeline);
