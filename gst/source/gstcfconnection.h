/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A connection is one attempt to read a location: a bin that puts out decoded
 * video until it ends or fails. It posts no error. It keeps the first one for
 * the supervisor, which decides whether to try again. */
#pragma once

#include "gst/source/gstcflocation.h"
#include "gst/source/gstcftimeline.h"

/* These stay the same from one start of cudasrc to its stop. */
typedef struct {
  char *location;
  gint track;
  gdouble timeout; /* It is in seconds. With 0, there is none. */
  guint latency; /* It is in milliseconds. */
  gboolean reconnect;
  gint device_id; /* It is the GPU to decode on, or -1 to avoid all. */

  GstBin *owner; /* It has the signal "source-setup" and the pad "src". */
  GstCfTimeline *timeline;
} GstCfSourceSettings;

typedef struct {
  GstBin parent;

  const GstCfSourceSettings *settings;
  GstCfLocation location;
  GstPad *srcpad;

  /*< private >*/
  GAsyncQueue *wakeups;

  /* The object lock guards these. */
  GError *failure;
  gboolean is_draining; /* Frames may still follow the failure. */
  gboolean has_frames, has_ended, is_live;
  GstFlowReturn flow; /* Downstream returned it for the last frame. */
  gint64 waiting_since; /* It is 0 while a frame is on its way downstream. */
} GstCfConnection;

typedef struct {
  GstBinClass parent_class;

  /* Adds the source element. The connection is in the NULL state. */
  gboolean (*open) (GstCfConnection *connection);

  /* Returns whether the source has no end of its own. It is called once data
   * flows. */
  gboolean (*is_live) (GstCfConnection *connection);
} GstCfConnectionClass;

#define GST_TYPE_CF_CONNECTION (gst_cf_connection_get_type ())
#define GST_CF_CONNECTION(object) \
  G_TYPE_CHECK_INSTANCE_CAST (object, GST_TYPE_CF_CONNECTION, GstCfConnection)
GType gst_cf_connection_get_type (void);

/* Takes over @location. The connection pushes itself on @wakeups, without a
 * reference, when it fails. */
GstCfConnection *gst_cf_connection_new (GType type,
    const GstCfSourceSettings *settings, GstCfLocation *location,
    GAsyncQueue *wakeups);

/* Opens the source, and brings it to PAUSED. Returns whether it then waits for
 * PLAYING, as a live source does. */
gboolean gst_cf_connection_start (GstCfConnection *connection);

/* Returns an error that says why the connection is over. Until then it returns
 * NULL, and sets @deadline to the monotonic time at which to ask again. */
GError *gst_cf_connection_check (
    GstCfConnection *connection, gboolean expects_frames, gint64 *deadline);

/* Pauses or plays the connection, unless it has failed. The timeout
 * restarts. */
void gst_cf_connection_set_state (GstCfConnection *connection, GstState state);

/* The rest is for subclasses and the decoder. */

/* Returns a new element. If there is no such factory, the connection fails and
 * this returns NULL. */
GstElement *gst_cf_connection_make (
    GstCfConnection *connection, const char *factory);

/* This is like gst_cf_connection_make(), and also adds the element to the
 * connection. */
GstElement *gst_cf_connection_add (
    GstCfConnection *connection, const char *factory);

/* Takes ownership of @error. Only the first failure is kept. */
void gst_cf_connection_fail (GstCfConnection *connection, GError *error);

/* Call this before gst_cf_connection_fail() if frames are still on their way
 * through the decoder. Unless the source is live, the failure is then reported
 * after those frames. */
void gst_cf_connection_drain (GstCfConnection *connection);

/* Before the first frame, the timeout is suspended while @is_busy is set, and
 * restarts when it is cleared. */
void gst_cf_connection_set_busy (GstCfConnection *connection, gboolean is_busy);
