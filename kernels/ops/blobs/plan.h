/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends share these rules for which blobs are counted, which zones
 * they fall in and how they are ranked, and for choosing thresholds. */
#pragma once

#include "kernels/ops/blobs/color.h"
#include "kernels/ops/blobs/shape.h"
#include "kernels/pixel/writer.h"

/* A row is handled as words with one bit for each pixel. The leftmost pixel is
 * the lowest bit. */
#define CF_BLOBS_WORD 32

typedef struct {
  CfRect bounds[CF_BLOBS_MAX_ZONES];
  int first_rect[CF_BLOBS_MAX_ZONES + 1];
  CfRect rects[];
} CfBlobsZones;

typedef struct {
  /* The reader does not expand limited-range sample values. For Otsu's and the
   * local method, it reads the task's gray. */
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

/* By the local method, a pixel is bright if the sum of its window plus @bias is
 * less than its gray times @n_pixels. */
typedef struct {
  int radius;
  uint32_t n_pixels;
  int64_t bias;
} CfBlobsWindow;

/* Otsu's method divides the pixels into a dark and a bright class. */
typedef struct {
  uint32_t count;
  unsigned long long sum;
} CfBlobsClass;

CF_INLINE void
cf_blobs_class_add (CfBlobsClass *pixels, uint32_t gray, uint32_t count)
{
  pixels->count += count;
  pixels->sum += (uint64_t) gray * count;
}

/* Returns a multiple of the variance between the @dark pixels and the rest of
 * @all, or 0 if either class is empty. */
CF_INLINE double
cf_blobs_otsu_score (CfBlobsClass dark, CfBlobsClass all)
{
  double n_dark = dark.count, n_bright = all.count - dark.count;
  double gap =
      (double) (all.sum - dark.sum) * n_dark - (double) dark.sum * n_bright;

  return n_dark * n_bright > 0 ? gap * gap / (n_dark * n_bright) : 0;
}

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
#include "kernels/pixel/view.h"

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

  CfBlobsMethod method;
  bool measures_shapes;
  /* This is the input itself if that is aligned, full-range gray or luma. */
  CfImage gray;
  CfBlobsWindow window;
  CfBlobsColorRange color_range;
  CfColorMatrix to_rgb;
  CfGrayWriter writer;
  CfScratch gray_memory, bits_memory, labels, work, results;

  /* Only the CPU back end uses these. */
  CfView views[3];
  uint32_t *bits; /* The words of all rows are kept only for shapes. */

  /* Only the CUDA back end uses these. */
  CfTable device_mask, device_zones;
  CfScratch state, histogram, columns, totals, host_totals;
} CfBlobsTask;

CF_INLINE gsize
cf_blobs_bits_size (const CfBlobsPlan *plan)
{
  return sizeof (uint32_t) * plan->words_per_row * plan->reader.height;
}

/* Returns the bytes that the shapes of a full list need. */
CF_INLINE gsize
cf_blobs_shapes_size (const CfBlobsTask *self)
{
  return sizeof (CfBlobShape) * self->measures_shapes * self->plan.max_listed;
}

/* Queues the making of the task's gray, if the method needs that. */
gboolean cf_blobs_make_gray (CfBlobsTask *self, GError **error);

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

/* Sorts @count items of @size bytes, which each begin with a CfBlob. */
void cf_blobs_sort_items (
    const CfBlobsPlan *plan, gpointer items, gsize count, gsize size);
#endif
