/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses frames by their time: those from a start to a stop, at some rate. */
#pragma once

#include <gst/gst.h>

/* The times are stream times, in seconds. */
typedef struct {
  double start, stop;
  double rate; /* With 0, every frame is taken. */
  double
      next; /* The number of the next period of @rate, counted from @start. */
} Selection;

typedef enum {
  SELECTION_EARLY,
  SELECTION_SKIPPED,
  SELECTION_TAKEN,
  SELECTION_LATE,
} SelectionVerdict;

/* Judges the next frame of a stream that states @frame_rate, or else 0. */
SelectionVerdict selection_judge (
    Selection *self, GstClockTime time, double frame_rate);
