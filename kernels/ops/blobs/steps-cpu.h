/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The files of the CPU back end share these declarations. */
#pragma once

#include "kernels/ops/blobs/plan.h"

/* A slice uses this to find its foreground, one row after another. */
typedef struct {
  uint8_t *gray, *flags;
  /* The local method keeps the sum of each column's window, and the prefix sums
   * of those along the row. */
  uint32_t *columns;
  uint64_t *prefixes;
  float *samples; /* The colour method reads a row of each component. */
  uint32_t *words;
} CfBlobsForeground;

/* Returns the next @size bytes of @memory, and advances @used. If @memory is
 * NULL, it only counts the bytes. */
static inline gpointer
cf_blobs_take (gpointer memory, gsize *used, gsize size)
{
  gsize start = *used;

  *used += (size + CF_MEMORY_ALIGNMENT - 1) & -CF_MEMORY_ALIGNMENT;
  return memory ? (guint8 *) memory + start : NULL;
}

/* This takes the arrays from @memory, as cf_blobs_take() does. */
CfBlobsForeground cf_blobs_foreground_new (
    const CfBlobsTask *self, gpointer memory, gsize *used);

/* Prepares for the slice that starts at row @top. */
void cf_blobs_foreground_start (
    const CfBlobsTask *self, const CfBlobsForeground *foreground, int top);

/* Returns the words of row @y, and draws that row of the output if there is
 * one. */
const uint32_t *cf_blobs_foreground_find (
    const CfBlobsTask *self, const CfBlobsForeground *foreground, int y);

/* Sets the plan's least_value by Otsu's method. Each slice's scratch memory
 * must have cf_blobs_histogram_size() bytes. */
gboolean cf_blobs_choose_threshold (CfBlobsTask *self, GError **error);
gsize cf_blobs_histogram_size (const CfBlobsTask *self);

/* Adds the shapes to @blobs, whose list is complete. */
gboolean cf_blobs_trace_shapes (
    CfBlobsTask *self, CfBlobs *blobs, GError **error);
