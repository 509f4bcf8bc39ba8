/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions crop, mirror and rotate samples on the CPU, without changing
 * their values. */
#pragma once

#include "kernels/pixel/view.h"

/* Copies @n_rows of @from, from row @top on, into the first rows of @to. */
void cf_move_rows (CfPlane to, CfUnits from, int top, int n_rows, int width);

/* Returns the size of a view's samples in bytes. */
static inline int
cf_view_sample_size (const CfView *view)
{
  return view->high ? 2 : 1;
}

/* Copies a view's samples as cf_move_rows() does. Returns a view of the copy,
 * whose row 0 is row @top of @view. */
CfView cf_view_move_rows (
    uint8_t *to, const CfView *view, int top, int n_rows, int width);
