/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What makes a blob, where it counts and how it ranks, for both back ends. */
#pragma once

#include "kernels/ops/blobs/blobs.h"
#include "kernels/pixel/reader.h"

/* Rows are handled as words with a bit for each pixel, the first lowest. */
#define CF_BLOBS_WORD 32

typedef struct {
  CfRect bounds[CF_BLOBS_MAX_ZONES];
  int first_rect[CF_BLOBS_MAX_ZONES + 1];
  CfRect rects[];
} CfBlobsZones;

typedef struct {
  CfGrayReader reader; /* of codes as they are */
  uint32_t least_code; /* that reaches the threshold */
  uint32_t flip; /* all ones to invert a word */
  bool diagonals;
  uint32_t min_area, max_area;
  uint32_t max_listed;
  int words_per_row;
  int n_zones, cell_size;
  int place_bits; /* enough for the number of pixels */
} CfBlobsPlan;

CF_INLINE bool
cf_blobs_counts (const CfBlobsPlan *plan, const CfBlob *blob)
{
  return blob->area >= plan->min_area && blob->area <= plan->max_area;
}

/* Blobs are listed by falling key. No two have the same, and none has 0. */
CF_INLINE uint64_t
cf_blobs_key (const CfBlobsPlan *plan, const CfBlob *blob)
{
  uint32_t place = blob->top * plan->reader.width + blob->first_x;

  return ((uint64_t) (blob->area + 1) << plan->place_bits) - 1 - place;
}

/* Along one axis, the pixel of the zones that a blob's centre falls on. */
CF_INLINE int
cf_blobs_center (const CfBlobsPlan *plan, uint64_t sum, uint64_t area)
{
  return (2 * sum + area) * plan->cell_size / (2 * area);
}

CF_INLINE bool
cf_blobs_rect_holds (CfRect rect, int x, int y)
{
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y &&
      y < rect.y + rect.height;
}

CF_INLINE bool
cf_blobs_zone_holds (const CfBlobsZones *zones, int zone, int x, int y)
{
  int first = zones->first_rect[zone];

  return cf_blobs_rect_holds (zones->bounds[zone], x, y) &&
      cf_rects_hold (
          &zones->rects[first], zones->first_rect[zone + 1] - first, x, y);
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

#include "kernels/cuda/table.h"

typedef struct {
  CfTask task;
  CfBlobsPlan plan;
  /* The call's areas as tables, or NULL where they would change nothing. */
  const uint32_t *mask;
  const CfBlobsZones *zones;
  gsize mask_size, zones_size;
  unsigned serial; /* of those */
  CfScratch host_mask, host_zones;
  CfScratch results;

  /* On CUDA. */
  CfTable device_mask, device_zones;
  CfScratch state, work;
} CfBlobsTask;

extern const CfImplementation cf_blobs_cpu, cf_blobs_cuda;

/* Puts the list in its order, and cuts it to the length that is wanted. */
void cf_blobs_sort (const CfBlobsPlan *plan, CfBlobs *blobs);
#endif
