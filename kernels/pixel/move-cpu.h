/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Crops, mirrors and turns samples on the CPU without changing them. */
#pragma once

#include "kernels/pixel/view.h"

/* Copies @n_rows of @from, from row @top on, into the first rows of @to. */
void cf_move_rows (CfPlane to, CfUnits from, int top, int n_rows, int width);

/* The bytes of a view's sample. */
static inline int
cf_view_sample_size (const CfView *view)
{
  return view->high ? 2 : 1;
}

/* The same copy of a view's samples. Returns a view of it, whose row 0 is
 * @top. */
CfView cf_view_move_rows (
    uint8_t *to, const CfView *view, int top, int n_rows, int width);
