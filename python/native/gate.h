/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The gate stands behind cudasrc. It lets the selected frames into the filters,
 * and seeks to the first of them.
 *
 * A demuxer's seek may land late, and a decoder changes the time of a frame
 * that lies across the seek's position. So the gate seeks to an earlier time,
 * and trusts the seek only if the first frame is too early. In other
 * containers than the known ones, a seek may give one frame the time of
 * another. There the gate opens the source anew, and decodes up to the start.
 */
#pragma once

#include "python/native/selection.h"

#include <gst/video/video.h>

typedef enum {
  GATE_NEW, /* No frame has come yet. */
  GATE_OPEN,
  GATE_WANTS_SEEK, /* The stream waits for gate_steer(). */
  GATE_FLUSHING,
  GATE_CHECKING, /* The next frame shows where the seek has landed. */
  GATE_STOPPED, /* The stream waits at the selection's stop. */
  GATE_CLOSED,
} GateState;

typedef struct {
  GstElement *source;
  /* The owner shares this lock, which guards all that follows. */
  GMutex *lock;
  GCond *owner_wakes; /* It is signalled on a change of state. */
  GCond stream_wakes;

  GateState state;
  Selection selection;
  double lead; /* The seek goes to so many seconds before the start. */
  GstSegment segment; /* It is the source's. */

  gint has_exact_container; /* It is atomic. */

  /* The first frame sets these. */
  gboolean has_frames, is_live, is_seekable, seeks_exactly;
  double duration; /* It is 0 if it is unknown. */
  /* A file's time counts from its first frame, which has this stream time. */
  GstClockTime origin;
  GstVideoInfo info; /* Only the size and the frame rate are filled. */
} Gate;

void gate_init (Gate *self, GstElement *source, const Selection *selection,
    GMutex *lock, GCond *owner_wakes);
void gate_clear (Gate *self);

/* Returns the source's present estimate in seconds, or 0. */
double gate_query_duration (Gate *self);

/* The caller of the following functions holds the lock. */

/* Makes the next gate_steer() go to @seconds. */
void gate_aim (Gate *self, double seconds);

/* Seeks if that is due, and drops the lock meanwhile. Returns FALSE if the
 * source refuses, in which case it goes on from where it is. */
gboolean gate_steer (Gate *self);

/* Releases the streaming thread for good, so that the pipeline can stop. */
void gate_close (Gate *self);
