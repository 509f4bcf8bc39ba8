/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file describes a plane's row as a sequence of samples, for operations
 * that treat every component alike. Offsets and steps here count samples, not
 * bytes.
 *
 * A row repeats one unit, such as an RGB pixel or a YUY2 pair. Each sample of
 * the unit is a slot. */
#pragma once

#include "kernels/pixel/sample.h"

#define CF_MAX_SLOTS 4

/* This locates the samples of one component. */
typedef struct {
  int plane, offset, step;
  int width; /* A row has this many samples of the component. */
} CfSamples;

typedef struct {
  int component;
  int phase; /* This is 1 for the second luma sample of a pair, or else 0. */
} CfSlot;

typedef struct {
  int length; /* A row has this many samples, including the spare one. */
  int rows, y_shift;
  int n_slots;
  CfSlot slot[CF_MAX_SLOTS];
} CfRowUnit;

/* Clears the byte at @spare if it is one of the @count bytes from @offset. A
 * thread calls this after it has written those bytes of @row. */
CF_INLINE void
cf_clear_spare_byte (uint8_t *row, int spare, int offset, int count)
{
  if ((unsigned) (spare - offset) < (unsigned) count)
    row[spare] = 0;
}

#ifndef __CUDACC__
CfSamples cf_image_samples (const CfImage *image, int component);
CfRowUnit cf_image_row_unit (const CfImage *image, int plane);

/* Converts @top and @bottom, in place, from rows of the frame to rows of
 * @plane. */
void cf_image_plane_rows (
    const CfImage *image, int plane, int *top, int *bottom);
#endif
