/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A plane's row as a sequence of samples, for operations that treat every
 * component alike. Offsets and steps here count samples, not bytes.
 *
 * A row repeats one unit, such as an RGB pixel or a YUY2 pair. Each sample of
 * the unit is a slot. */
#pragma once

#include "kernels/pixel/sample.h"

#define CF_MAX_SLOTS 4

/* Where one component's samples lie. */
typedef struct {
  int plane, offset, step;
  int width; /* how many a row has */
} CfSamples;

typedef struct {
  int component;
  int phase; /* 1 for the second luma of a pair, else 0 */
} CfSlot;

typedef struct {
  int length; /* samples in a row, the spare one too */
  int rows, y_shift;
  int n_slots;
  CfSlot slot[CF_MAX_SLOTS];
} CfRowUnit;

/* For the thread that has just written @count bytes of @row from @offset. */
CF_INLINE void
cf_clear_spare_byte (uint8_t *row, int spare, int offset, int count)
{
  if ((unsigned) (spare - offset) < (unsigned) count)
    row[spare] = 0;
}

#ifndef __CUDACC__
CfSamples cf_image_samples (const CfImage *image, int component);
CfRowUnit cf_image_row_unit (const CfImage *image, int plane);

/* The rows of @plane that belong to the frame's rows from @top up to
 * @bottom. Changes both in place. */
void cf_image_plane_rows (
    const CfImage *image, int plane, int *top, int *bottom);
#endif
