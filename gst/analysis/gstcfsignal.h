/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* With this serialized event, cudasrc tells the analysers downstream that its
 * signal is lost, or has returned. */
#pragma once

#include <gst/gst.h>

#define GST_CF_SIGNAL_EVENT "cudafilters-signal"

/* Returns the fields of the alarm "no-signal". With a @reason it has cleared.
 */
GstStructure *gst_cf_signal_describe_alarm (
    GstElement *source, const char *reason, GstClockTime running_time);

/* Takes ownership of @alarm, which is NULL if the source does not reconnect. */
GstEvent *gst_cf_signal_new_event (gboolean is_lost, GstStructure *alarm);

/* Returns FALSE for any other event. The event owns @alarm. */
gboolean gst_cf_signal_parse_event (
    GstEvent *event, gboolean *is_lost, const GstStructure **alarm);
