/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sets a frame's foreground pixels, finds their connected components (blobs),
 * and measures those as OpenCV's connectedComponentsWithStats does. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/core/call.h"

#define CF_BLOBS_MAX_ZONES 64
#define CF_BLOBS_MAX_LISTED (1 << 20)
#define CF_BLOBS_MAX_RADIUS 1023

typedef enum {
  CF_BLOBS_FIXED,
  CF_BLOBS_OTSU, /* Each frame's threshold comes from its histogram. */
  CF_BLOBS_LOCAL,
  CF_BLOBS_COLOR,
} CfBlobsMethod;

typedef struct {
  /* By the fixed method, a pixel is set if its full-range gray is at least this
   * fraction of white. With @invert, the other pixels are set. */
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

  CfBlobsMethod method;
  /* By the local method, a pixel is set if its gray exceeds the rounded mean of
   * its window by more than @contrast, from -255 to 255 on the scale of 8 bits.
   * With @invert, it must lie below the mean by at least as much. A @radius of
   * 0 stands for an eighth of the frame's shorter side. */
  int radius;
  double contrast;
  /* By the colour method, a pixel is set if it lies within all these inclusive
   * ranges. Hue is in degrees, and wraps if its first limit is the higher. The
   * others run from 0 to 1. */
  double hue[2], saturation[2], value[2];

  bool measures_shapes;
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

typedef struct {
  /* The principal axis is rotated clockwise from the rows by this many degrees,
   * above -90 and up to 90. */
  double angle;
  /* These describe the smallest box around the blob that is parallel to that
   * axis. Its middle is given as a column and a row. */
  double length, breadth, middle_x, middle_y;
  double color[3]; /* The mean red, green and blue run from 0 to 255. */
  uint32_t holes;
} CfBlobShape;

/* With measures_shapes, the list is followed by a shape for each blob in it. */
CF_INLINE const CfBlobShape *
cf_blobs_get_shapes (const CfBlobs *blobs)
{
  return (const CfBlobShape *) (blobs->listed + blobs->n_listed);
}

/* The results are a CfBlobs. The output frame is optional, and shows the set
 * pixels in white, in any format that the gray operation can write. */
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
