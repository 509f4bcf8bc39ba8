/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These steps of the CPU back end work down the frame row by row. */
#pragma once

#include "kernels/ops/canny/plan.h"

/* Every working row has this many bytes on either side, for indices beyond the
 * frame. */
#define CF_CANNY_MARGIN 128

/* These are the classes of a pixel. The low bits of CF_CANNY_EDGE are free for
 * other use. */
enum {
  CF_CANNY_NO_PEAK = 0,
  CF_CANNY_PENDING = 1,
  CF_CANNY_EDGE = 0x80,
};

typedef struct {
  /* @gray is a ring buffer of 2 * radius + 1 rows. @copies holds the rows that
   * cannot be read straight from the frame. */
  const uint8_t *gray[2 * CF_CANNY_MAX_RADIUS + 1];
  uint8_t *copies[2 * CF_CANNY_MAX_RADIUS + 1];
  /* The first row that has not yet been read into the ring buffer. */
  int unread;
  uint8_t *column_sums; /* Each sum is twice the size of a sample. */
} CfCannySmoother;

/* Writes the smoothed gray of row @y. After the first call, each @y must follow
 * the one before. */
void cf_canny_smooth_row (const CfCannyPlan *plan, CfCannySmoother *smoother,
    int y, uint8_t *smoothed);

/* Writes the gradient magnitudes (up to 8 bytes each) and directions of the
 * middle row. The rows of @gray have one more sample beyond either end. */
void cf_canny_measure_row (const CfCannyPlan *plan, uint8_t *const gray[3],
    uint8_t *magnitudes, uint8_t *directions);

/* Replaces the middle row's directions in @pixels by the pixels' classes. */
void cf_canny_classify_row (
    const CfCannyPlan *plan, uint8_t *const magnitudes[3], uint8_t *pixels);
