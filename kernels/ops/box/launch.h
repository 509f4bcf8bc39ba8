/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the box kernels and their launcher agree on. A thread works on a column
 * of 16-byte vectors. */
#pragma once

#include "kernels/ops/box/window.h"

/* The sliding kernel's blocks cover a strip of vectors, and a band of rows. */
#define CF_BOX_MAX_STRIP 256
/* Where windows are high, groups of rows are summed beforehand, and the groups
 * of a stack are added up into running totals. */
#define CF_BOX_GROUP 16
#define CF_BOX_STACK 8
/* Bytes of one vector's column sums. */
#define CF_BOX_SUMS_SIZE 32

/* How the sliding kernel cuts up a plane, in vectors. */
typedef struct {
  int vectors; /* in a row */
  int margin; /* at each side of a strip, which windows reach into */
  /* The column sums from each stack's top to the end of each of its groups, or
   * NULL. The first stack starts where the first window does. */
  void *group_sums;
} CfBoxStrips;

typedef struct {
  CfBands bands;
  int band_rows; /* of the sliding kernel */
  CfBoxPlane plane[CF_MAX_PLANES];
  CfBoxStrips strips[CF_MAX_PLANES];
  CfRegionList list;
} CfBoxArguments;
