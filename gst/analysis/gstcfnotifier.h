/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sends an analyser's results and events to the bus and to the log. */
#pragma once

#include "gst/analysis/gstcfalarms.h"
#include "gst/analysis/gstcfbacklog.h"
#include "gst/analysis/gstcflog.h"

typedef enum {
  GST_CF_LOG_RESULTS = 1 << 0,
  GST_CF_LOG_EVENTS = 1 << 1,
} GstCfLogFlags;

typedef struct {
  /* These two are settings of the element. */
  gboolean post_messages;
  GstCfLogFlags log_flags;

  GstElement *element;
  GstCfBacklog *backlog;
  GstCfLog *log; /* It may be NULL. */
  /* This is the first failure of the log, for the element to take and post. */
  GError *error;

  /*< private >*/
  /* The no-signal alarm, while the log has its start but not its end. */
  GstStructure *no_signal;
} GstCfNotifier;

gboolean gst_cf_notifier_wants_results (const GstCfNotifier *notifier);

void gst_cf_notify_results (GstCfNotifier *notifier, GstCfShared *results);

/* Posts and logs an event, and takes ownership of its @fields. */
void gst_cf_notify_event (GstCfNotifier *notifier, GstStructure *fields);

/* Posts and logs that @alarm has been raised, or has cleared for @reason. */
void gst_cf_notify_alarm (GstCfNotifier *notifier, const GstCfAlarm *alarm,
    const char *reason, GstClockTime now);

/* Logs the @alarm that cudasrc has posted, and sent on in @event. */
void gst_cf_notify_signal (
    GstCfNotifier *notifier, GstEvent *event, const GstStructure *alarm);

/* Logs the end of an open no-signal alarm, because the stream ended at @now. */
void gst_cf_notify_end (GstCfNotifier *notifier, GstClockTime now);
