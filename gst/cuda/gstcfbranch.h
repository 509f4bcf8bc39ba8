/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Elements behind one tee get the same buffers, and share one upload of each.
 * They recognise each other by the caps event, which is the same object for
 * all. */
#pragma once

#include "gst/cuda/gstcfmemory.h"

/* The set of our elements that have received the same caps event. */
typedef struct GstCfSiblings GstCfSiblings;

/* Returns a new reference. */
GstCfSiblings *gst_cf_siblings_get (GstEvent *caps_event);
void gst_cf_siblings_unref (GstCfSiblings *siblings);
gboolean gst_cf_siblings_exist (GstCfSiblings *siblings);

/* One element's membership of such a set. Initialise it with zeros. */
typedef struct {
  GstCfSiblings *siblings;
  guint64 bit; /* It is 0 if the set already had 64 members. */

  /* After a branch has missed a frame, the others keep no uploads for it until
   * it has had @patience more frames. That number doubles with each miss. */
  guint patience, frames_since_miss;
} GstCfBranch;

void gst_cf_branch_join (GstCfBranch *branch, GstEvent *caps_event);
void gst_cf_branch_leave (GstCfBranch *branch);

/* Returns our memory that wraps @buffer. That is the memory that a sibling has
 * made, or else a new one from @allocator. The caller must keep @buffer from
 * returning to its pool for as long as it has the memory. */
GstMemory *gst_cf_branch_wrap (
    GstCfBranch *branch, GstBuffer *buffer, GstAllocator *allocator);
