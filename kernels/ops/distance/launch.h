/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The distance kernels and their launcher share these definitions. */
#pragma once

#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/distance/plan.h"

/* The sites of a column are kept as one word for each band of rows. */
#define CF_DISTANCE_BAND 32

/* A thread that marks sites handles one run in 8 rows, which fills a byte for
 * each column. */
#define CF_DISTANCE_MARK_ROWS 8
#define CF_DISTANCE_MARK_THREADS \
  (WARP * CF_DISTANCE_BAND / CF_DISTANCE_MARK_ROWS)
#define CF_DISTANCE_MARK_COLUMNS (WARP * CF_RUN)

#define CF_DISTANCE_LINK_THREADS 64

/* Within a row, columns are searched in groups of 4 (quads), and pixels are
 * written in groups of 8 (stretches). */
#define CF_DISTANCE_QUAD 4
#define CF_DISTANCE_STRETCH 8
#define CF_DISTANCE_MAX_ROW_THREADS 1024

typedef struct {
  CfDistancePlan plan;
  float rough_gain;

  /* @sites, @above and @below have @pitch elements for each band. */
  uint32_t *sites; /* Bit 0 is the band's first row. */
  /* @above is the gap from the band's first row to the nearest site above the
   * band. @below is the gap from its last row to the nearest site below. */
  uint16_t *above, *below;
  int pitch, n_bands;

  /* Each block has @row_bytes here for its row, unless it uses shared
   * memory. */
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
