/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends share these rules for which blobs are counted, which zones
 * they fall in and how they are ranked. */
#pragma once

#include "kernels/ops/blobs/blobs.h"
#include "kernels/pixel/reader.h"

/* A row is handled as words with one bit for each pixel. The leftmost pixel is
 * the lowest bit. */
#define CF_BLOBS_WORD 32

typedef struct {
  CfRect bounds[CF_BLOBS_MAX_ZONES];
  int first_rect[CF_BLOBS_MAX_ZONES + 1];
  CfRect rects[];
} CfBlobsZones;

typedef struct {
  /* The reader does not expand limited-range sample values. */
  CfGrayReader reader;
  /* The lowest sample value that reaches the threshold. */
  uint32_t least_value;
  /* Each word is XORed with this: all ones to invert it, or else 0. */
  uint32_t flip;
  bool diagonals;
  uint32_t min_area, max_area;
  uint32_t max_listed;
  int words_per_row;
  int n_zones, cell_size;
  /* The number of bits needed to hold the frame's pixel count. */
  int place_bits;
} CfBlobsPlan;

CF_INLINE bool
cf_blobs_counts (const CfBlobsPlan *plan, const CfBlob *blob)
{
  return blob->area >= plan->min_area && blob->area <= plan->max_area;
}

/* Returns the key by which blobs are listed, highest first. No two blobs have
 * the same key, and no key is 0. */
CF_INLINE uint64_t
cf_blobs_key (const CfBlobsPlan *plan, const CfBlob *blob)
{
  uint32_t place = blob->top * plan->reader.width + blob->first_x;

  return ((uint64_t) (blob->area + 1) << plan->place_bits) - 1 - place;
}

/* Returns the x or y of a blob's centre in the zones' pixels, given the @sum of
 * its coordinates along that axis. */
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
  /* These hold the call's areas as tables. Each is NULL if it would have no
   * effect. */
  const uint32_t *mask;
  const CfBlobsZones *zones;
  gsize mask_size, zones_size;
  unsigned serial; /* The serial of the call that the tables were made for. */
  CfScratch host_mask, host_zones;
  CfScratch results;

  /* Only the CUDA back end uses these. */
  CfTable device_mask, device_zones;
  CfScratch state, work;
} CfBlobsTask;

/* Adds @change to every count that includes @blob. */
CF_INLINE void
cf_blobs_change_counts (
    const CfBlobsTask *self, CfBlobs *blobs, const CfBlob *blob, int change)
{
  blobs->count += change;
  if (!self->zones)
    return;

  int x = cf_blobs_center (&self->plan, blob->sum_x, blob->area);
  int y = cf_blobs_center (&self->plan, blob->sum_y, blob->area);
  for (int i = 0; i < self->plan.n_zones; i++)
    blobs->zone_counts[i] +=
        change * cf_blobs_zone_holds (self->zones, i, x, y);
}

/* Sorts the list, and truncates it to the plan's max_listed. */
void cf_blobs_sort (const CfBlobsPlan *plan, CfBlobs *blobs);
#endif
