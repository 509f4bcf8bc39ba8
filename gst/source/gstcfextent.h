/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This reads the size that an MP4, Matroska or AVI file declares in its
 * headers. A demuxer ends normally when a file is truncated. The duration does
 * not reveal that either, because the audio or a long last frame may outlast
 * the video's timestamps. */
#pragma once

#include <glib.h>

/* It starts as zeros. */
typedef struct {
  guint64 declared_size; /* The file has at least so many bytes. */
  gboolean is_open_ended; /* It was written as a stream, with no total size. */

  /*< private >*/
  int container;
  guint64 header_offset;
  guint8 header[16];
  gsize header_size;
} GstCfExtent;

/* Takes the bytes at any @offset of the file, and parses the next headers if
 * they lie in those bytes. */
void gst_cf_extent_feed (
    GstCfExtent *extent, guint64 offset, const guint8 *data, gsize size);

/* Reads all headers of a local file. Returns its size, or 0 on a failure. */
guint64 gst_cf_extent_read_file (GstCfExtent *extent, const char *path);
