/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the distance kernels and their launcher agree on. */
#pragma once

#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/distance/plan.h"

/* The sites of a column are kept as one word for each band of rows. */
#define CF_DISTANCE_BAND 32

/* A thread that marks sites takes a run in as many rows as a byte has bits. */
#define CF_DISTANCE_MARK_ROWS 8
#define CF_DISTANCE_MARK_THREADS \
  (WARP * CF_DISTANCE_BAND / CF_DISTANCE_MARK_ROWS)
#define CF_DISTANCE_MARK_COLUMNS (WARP * CF_RUN)

#define CF_DISTANCE_LINK_THREADS 64

/* In a row, columns are searched a quad at a time, and pixels are finished a
 * stretch at a time. */
#define CF_DISTANCE_QUAD 4
#define CF_DISTANCE_STRETCH 8
#define CF_DISTANCE_MAX_ROW_THREADS 1024

typedef struct {
  CfDistancePlan plan;
  float rough_gain;

  /* These have @pitch elements for each band. */
  uint32_t *sites; /* the band's first row is bit 0 */
  /* The gaps of the band's first row to the sites above the band, and of its
   * last row to those below. */
  uint16_t *above, *below;
  int pitch, n_bands;

  /* Each block's memory for a row, if that is not shared memory. */
  uint8_t *rows;
  int row_bytes;
} CfDistanceArguments;

CF_INLINE int
cf_distance_quads (int width)
{
  return cf_ceil_div (width, CF_DISTANCE_QUAD);
}

CF_INLINE int
cf_distance_stretches (int width)
{
  return cf_ceil_div (width, CF_DISTANCE_STRETCH);
}
