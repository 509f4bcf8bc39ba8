/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs copies of one pipeline for a while, and measures them. */
#pragma once

#include "benchmarks/pipelines/camera.h"

typedef struct {
  CameraKind source;
  GstVideoInfo info;
  const char *filters; /* The pipeline between the source and the sink. */
  int streams;
  GstClockTime period; /* The time between frames. With 0, there is no pause. */
  const char *location; /* This is what CAMERA_CUDASRC opens. */
  gboolean is_shown; /* The sink maps each frame, whatever the source. */
} Race;

typedef struct {
  double frames_per_second; /* The sum over all streams. */
  /* The median, 99th percentile and maximum of the microseconds from source to
   * sink. */
  double latency, latency_99, latency_max;
  double cores; /* The process's CPU time divided by the elapsed time. */
  /* The part of @cores that is spent in the filters. It is NAN unless the
   * race has a period or a real source. */
  double own_cores;
  /* The microseconds from the start to the first stream's first frame. */
  double first_frame;
  int n_late; /* This many frames took longer than the period. */
  double gpu_bytes; /* The streams together took this much GPU memory. */
} RaceResult;

/* The sink maps each frame if the source gives system memory. */
RaceResult race_run (const Race *race, double seconds);
