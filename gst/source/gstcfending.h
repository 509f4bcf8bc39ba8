/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Watches the bytes and the timestamps that come in, to tell whether a source
 * has an end of its own, and whether it has reached that end. */
#pragma once

#include "gst/source/gstcfextent.h"
#include "gst/source/gstcflocation.h"

/* It starts as zeros, and its owner initialises the lock. Its functions may be
 * called on any streaming thread. */
typedef struct {
  GMutex lock;

  /* These describe what the source element has pushed. */
  GstCfExtent extent;
  guint64 offset, furthest_offset;

  /* These describe the chosen video track. */
  GstClockTime video_end, longest_frame;
  gboolean ends_on_keyframe;

  GstClockTime tracks_end; /* It is the end of all watched tracks. */
} GstCfEnding;

void gst_cf_ending_watch_bytes (GstCfEnding *ending, GstPad *source_pad);
void gst_cf_ending_watch_video (GstCfEnding *ending, GstPad *demuxed_pad);
void gst_cf_ending_watch_track (GstCfEnding *ending, GstPad *demuxers_pad);

gboolean gst_cf_ending_has_data (GstCfEnding *ending);

/* Returns whether the container's headers have stated a total size. */
gboolean gst_cf_ending_has_size (GstCfEnding *ending);

/* Each of these returns an error if the source has ended early, or NULL. */

/* Compares the size that the headers declare with the actual one. That is read
 * from @path for a local file. Otherwise @size is the number of bytes that a
 * server announced, or 0. */
GError *gst_cf_ending_check_size (
    GstCfEnding *ending, const char *path, guint64 size);
/* Compares the last timestamp with the @duration that the stream states. @pad
 * is the video pad. */
GError *gst_cf_ending_check_time (
    GstCfEnding *ending, GstPad *pad, GstClockTime duration);
/* Detects that qtdemux has stopped early because of an edit list. @pad is its
 * video pad. */
GError *gst_cf_ending_check_edit_list (GstCfEnding *ending, GstPad *pad);
