/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The box kernels and their launcher share these definitions. A thread works on
 * a column of 16-byte vectors. */
#pragma once

#include "kernels/ops/box/plan.h"
#include "kernels/window/launch.h"

/* A block of the sliding kernel covers a band of rows in a vertical strip that
 * is at most this many vectors wide. */
#define CF_BOX_MAX_STRIP 256
/* For tall windows, an earlier kernel sums the rows in groups of CF_BOX_GROUP.
 * CF_BOX_STACK groups form a stack, within which the sums are stored as running
 * totals. */
#define CF_BOX_GROUP 16
#define CF_BOX_STACK 8
/* The column sums of one vector take this many bytes. */
#define CF_BOX_SUMS_SIZE 32

/* This describes how the sliding kernel divides a plane into strips. */
typedef struct {
  int vectors; /* The number of vectors in a row. */
  /* The number of vectors that windows reach into on each side of a strip. */
  int margin;
  /* This holds the column sums from the top of each stack to the end of each of
   * its groups, or is NULL. The first stack starts at the top of the first
   * window. */
  void *group_sums;
} CfBoxStrips;

typedef struct {
  CfBands bands;
  int band_rows; /* The height of the sliding kernel's bands. */
  CfWindowPlane plane[CF_MAX_PLANES];
  CfBoxStrips strips[CF_MAX_PLANES];
  CfRegionList list;
} CfBoxArguments;
