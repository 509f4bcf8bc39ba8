/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Detects motion in front of a fixed camera. The frame is divided into a grid
 * of square cells. The few pixels left over on the right and at the bottom are
 * not watched. Each call learns from its frame, so a task serves one camera. */
#pragma once

#include "kernels/ops/blobs/blobs.h"

#define CF_MOTION_MAX_AREAS (1 + CF_BLOBS_MAX_ZONES)
#define CF_MOTION_MAX_LISTED 256
#define CF_MOTION_MAX_HISTORY 3600000

typedef struct {
  /* The contrast that an object needs, in 8-bit levels from 1 to 255. */
  int threshold;
  /* The smallest object, in pixels. If it is 0, it depends on the frame
   * size. */
  uint32_t min_area;
  /* @history is the time until a parked object becomes background, and @elapsed
   * is the time since the last call. Both are in milliseconds. */
  uint32_t history, elapsed;
  /* The task forgets earlier frames, as it also does when the size changes. */
  bool restarts;

  /* The first area holds the pixels to watch, and the others are zones as in
   * the blobs operation. @serial is above 0, and must change whenever the areas
   * or the frame size do. */
  const CfArea *areas;
  int n_areas;
  unsigned serial;
} CfMotionParams;

typedef struct {
  int cell_size;
  bool scene_changed; /* If this is set, no motion is reported. */
  /* The number of moving pixels in each area. */
  uint32_t moving[CF_MOTION_MAX_AREAS];
  CfBlobs objects; /* The objects are measured in cells. */
} CfMotion;

/* The results are a CfMotion. Objects are followed when the results are
 * collected, so collect them once after each call. The output frame is
 * optional, and has a format that the gray operation can write. Moving pixels
 * are white, and the rest are black. */
CF_DECLARE_OPERATION (motion, CfMotionParams)
