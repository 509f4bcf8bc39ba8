/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The connected sets of a frame's bright pixels, as OpenCV's
 * connectedComponentsWithStats measures them. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/core/call.h"

#define CF_BLOBS_MAX_ZONES 64
#define CF_BLOBS_MAX_LISTED (1 << 20)

typedef struct {
  /* A pixel is set if its full-range gray is at least this share, from 0 to 1,
   * of white; with @invert, if it is not. */
  double threshold;
  bool invert;
  int connectivity; /* 4 or 8 */
  uint32_t min_area, max_area; /* of a blob that counts; 0 is no limit */
  int max_listed; /* from 0 */

  const CfArea *within; /* no pixel outside it is set; NULL is the frame */
  /* Each counts the blobs whose centres fall on its pixels. */
  const CfArea *zones;
  int n_zones;
  /* For an input that is a reduced picture: each of its pixels stands for a
   * square of this side in the zones. 0 counts as 1. */
  int cell_size;
  /* Above 0 with any of those areas, and changes when they or the size do. */
  unsigned serial;
} CfBlobsParams;

typedef struct {
  uint32_t left, top, right, bottom; /* its outermost columns and rows */
  uint32_t area;
  uint32_t first_x; /* its first pixel in the top row */
  uint64_t sum_x, sum_y; /* over its pixels */
} CfBlob;

typedef struct {
  uint32_t count, zone_counts[CF_BLOBS_MAX_ZONES]; /* listed or not */
  uint32_t n_listed;
  /* The largest first, and of equals the one that starts first. */
  CfBlob listed[];
} CfBlobs;

/* Has no output. Its results are a CfBlobs. */
CF_DECLARE_OPERATION (blobs, CfBlobsParams)
