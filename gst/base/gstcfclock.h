/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This clock follows the running time of the frames. Intervals, hold times and
 * background models all take their time from it. */
#pragma once

#include <gst/video/video.h>

/* The structure is all zeros at the start and after a flush. */
typedef struct {
  /* The running time of the current frame. It is estimated if the frame has no
   * timestamp. */
  GstClockTime now;
  gboolean is_first; /* No frame came before this one. */
  /* This frame is earlier than the previous one, or it resumes after a single
   * such frame. */
  gboolean has_jumped;

  /* The time since the previous frame, for a background model. It is never 0. A
   * sudden gap is added one frame late, and only if the time has not jumped
   * back by then. */
  GstClockTime step;
  /* The sum of the steps, for hold times. One wrong timestamp hardly moves it.
   */
  GstClockTime elapsed;

  /*< private >*/
  gboolean has_ticked;
  GstClockTime duration, real_time, gap, doubted;
  GstClockTime interrupted; /* The last frame went back from this time, or 0. */
  guint64 remainder;
} GstCfClock;

/* Advances the clock to @buffer, which is a frame of @info in @segment. */
void gst_cf_clock_tick (GstCfClock *clock, const GstSegment *segment,
    const GstVideoInfo *info, GstBuffer *buffer);
