/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds what moves before a fixed camera. The frame is seen as a grid of square
 * cells; the few pixels to the right of it and below it are not watched. Each
 * call learns from its frame, so a task serves one camera. */
#pragma once

#include "kernels/ops/blobs/blobs.h"

#define CF_MOTION_MAX_AREAS (1 + CF_BLOBS_MAX_ZONES)
#define CF_MOTION_MAX_LISTED 256
#define CF_MOTION_MAX_HISTORY 3600000

typedef struct {
  int threshold; /* the contrast that a thing needs, from 1 to 255 */
  uint32_t min_area; /* in pixels; 0 follows the frame's size */
  /* Milliseconds until a parked thing is background, and since the last call.
   */
  uint32_t history, elapsed;
  bool restarts; /* forgets earlier frames, as a new size also does */

  /* The pixels to watch, then the zones, as the blobs operation takes them.
   * Their @serial, above 0, changes whenever they or the frame's size do. */
  const CfArea *areas;
  int n_areas;
  unsigned serial;
} CfMotionParams;

typedef struct {
  int cell_size;
  bool scene_changed; /* nothing then moves */
  uint32_t moving[CF_MOTION_MAX_AREAS]; /* pixels */
  CfBlobs things; /* measured in cells */
} CfMotion;

/* Its results are a CfMotion. The output is optional, and of a format that the
 * gray operation makes: what moves is white, and the rest black. */
CF_DECLARE_OPERATION (motion, CfMotionParams)
