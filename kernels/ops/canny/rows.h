/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps of the CPU back end that go down the frame row by row. */
#pragma once

#include "kernels/ops/canny/plan.h"

/* Bytes on either side of every working row, for indices beyond the frame. */
#define CF_CANNY_MARGIN 128

/* What a pixel is. The low bits of an edge are free for other use. */
enum {
  CF_CANNY_NO_PEAK = 0,
  CF_CANNY_PENDING = 1,
  CF_CANNY_EDGE = 0x80,
};

typedef struct {
  /* A ring of 2 * radius + 1 rows, and room for those not in the frame. */
  const uint8_t *gray[2 * CF_CANNY_MAX_RADIUS + 1];
  uint8_t *copies[2 * CF_CANNY_MAX_RADIUS + 1];
  int unread; /* the first row that the ring has not had */
  uint8_t *column_sums; /* of twice a sample's size */
} CfCannySmoother;

/* Writes the smoothed gray of row @y, which follows the last call's, if any. */
void cf_canny_smooth_row (const CfCannyPlan *plan, CfCannySmoother *smoother,
    int y, uint8_t *smoothed);

/* Writes the middle row's magnitudes, of up to 8 bytes, and directions. The
 * rows of @gray have a sample beyond either end. */
void cf_canny_measure_row (const CfCannyPlan *plan, uint8_t *const gray[3],
    uint8_t *magnitudes, uint8_t *directions);

/* Replaces the middle row's directions, in @pixels, by what its pixels are. */
void cf_canny_classify_row (
    const CfCannyPlan *plan, uint8_t *const magnitudes[3], uint8_t *pixels);
