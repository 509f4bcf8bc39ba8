/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Elements behind one tee get the same buffers, and upload each only once.
 * They know each other by the caps event, which is the same object for all. */
#pragma once

#include "gst/cuda/gstcfmemory.h"

/* The elements that one caps event has reached. */
typedef struct GstCfSiblings GstCfSiblings;

/* Returns a new reference. */
GstCfSiblings *gst_cf_siblings_get (GstEvent *caps_event);
void gst_cf_siblings_unref (GstCfSiblings *siblings);
gboolean gst_cf_siblings_exist (GstCfSiblings *siblings);

/* One element's place among them. Starts as zeros. */
typedef struct {
  GstCfSiblings *siblings;
  guint64 bit; /* 0 if there are too many */

  /* After it has missed a frame, the others do not keep uploads for a branch
   * until it has had @patience more, which doubles each time. */
  guint patience, frames_since_miss;
} GstCfBranch;

void gst_cf_branch_join (GstCfBranch *branch, GstEvent *caps_event);
void gst_cf_branch_leave (GstCfBranch *branch);

/* Our memory around @buffer: a sibling's, or else a new one of @allocator. The
 * caller must keep @buffer from its pool for as long as it has the memory. */
GstMemory *gst_cf_branch_wrap (
    GstCfBranch *branch, GstBuffer *buffer, GstAllocator *allocator);
