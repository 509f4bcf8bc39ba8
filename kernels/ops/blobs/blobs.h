/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the connected components (blobs) of a frame's bright pixels, and
 * measures them as OpenCV's connectedComponentsWithStats does. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/core/call.h"

#define CF_BLOBS_MAX_ZONES 64
#define CF_BLOBS_MAX_LISTED (1 << 20)

typedef struct {
  /* A pixel is set if its full-range gray is at least this fraction of white,
   * from 0 to 1. With @invert, the other pixels are set. */
  double threshold;
  bool invert;
  int connectivity; /* 4 or 8 */
  /* A blob is counted only if its area in pixels lies within these limits. A
   * @max_area of 0 means no limit. */
  uint32_t min_area, max_area;
  int max_listed; /* The list holds at most this many blobs. It may be 0. */

  /* No pixel outside this area is set. NULL means the whole frame. */
  const CfArea *within;
  /* Each zone counts the blobs whose centres fall on its pixels. */
  const CfArea *zones;
  int n_zones;
  /* If the input is a downscaled picture, each of its pixels stands for a
   * square of this many pixels a side in the zones. 0 counts as 1. */
  int cell_size;
  /* This is above 0 if @within or @zones is set, and must change whenever they
   * or the frame size do. */
  unsigned serial;
} CfBlobsParams;

typedef struct {
  /* These are the blob's outermost columns and rows, inclusive. */
  uint32_t left, top, right, bottom;
  uint32_t area;
  uint32_t first_x; /* The column of the blob's first pixel in its top row. */
  uint64_t sum_x, sum_y; /* The sums of the coordinates of the blob's pixels. */
} CfBlob;

typedef struct {
  /* The counts include the blobs that are not listed. */
  uint32_t count, zone_counts[CF_BLOBS_MAX_ZONES];
  uint32_t n_listed;
  /* The largest blob comes first. Blobs of equal area are in the raster order
   * of their first pixels. */
  CfBlob listed[];
} CfBlobs;

/* The operation has no output frame. Its results are a CfBlobs. */
CF_DECLARE_OPERATION (blobs, CfBlobsParams)

#ifndef __CUDACC__
#include "kernels/core/backend.h"

/* Adds the pixels of @other to @blob. */
CF_INLINE void
cf_blob_add (CfBlob *blob, const CfBlob *other)
{
  if (other->top < blob->top ||
      (other->top == blob->top && other->first_x < blob->first_x)) {
    blob->top = other->top;
    blob->first_x = other->first_x;
  }
  blob->left = MIN (blob->left, other->left);
  blob->right = MAX (blob->right, other->right);
  blob->bottom = MAX (blob->bottom, other->bottom);
  blob->area += other->area;
  blob->sum_x += other->sum_x;
  blob->sum_y += other->sum_y;
}

/* These are for a caller that edits its copy of the last results on @backend.
 * cf_blobs_recount() adds @change to every count that includes @blob.
 * cf_blobs_resort() sorts the list again. */
void cf_blobs_recount (
    CfBackend *backend, CfBlobs *blobs, const CfBlob *blob, int change);
void cf_blobs_resort (CfBackend *backend, CfBlobs *blobs);
#endif
