/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs copies of one pipeline for a while, and measures them. */
#pragma once

#include "benchmarks/pipelines/camera.h"

typedef struct {
  CameraKind source;
  GstVideoInfo info;
  const char *filters; /* the description of all between source and sink */
  int streams;
  GstClockTime period; /* 0 runs flat out */
  const char *clip; /* for CAMERA_NVDEC */
} Race;

typedef struct {
  double frames_per_second; /* of all streams together */
  double latency, latency_99, latency_max; /* us from source to sink */
  double cores; /* the process's CPU time over wall time */
  double own_cores; /* with a period, the part of that within the filters */
  double first_frame; /* us from the first stream's start */
} RaceResult;

/* The sink maps each frame unless the source gives CUDAMemory. */
RaceResult race_run (const Race *race, double seconds);
