/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All elements read regions through these functions. A region is a region of
 * interest meta or, from GStreamer 1.24, an analytics box. */
#pragma once

#include "gst/analysis/gstcflabels.h"
#include "kernels/core/image.h"

#include <gst/video/video.h>

typedef struct {
  CfRect box; /* It is not empty, but may reach beyond the frame. */
  GQuark label; /* It may be 0. */
  gdouble score; /* It is negative if there is none. */
  gint track; /* The id of its track is above 0, or 0 if there is none. */
  GstClockTime age; /* This is the track's age. Reading leaves it at 0. */

  /*< private >*/
  GstMeta *meta; /* The region was read from this meta. */
  guint item; /* This is its id within an analytics meta. */
} GstCfRegion;

/* Replaces the items of @regions with those of @buffer, in their order. If
 * @labels is a comma-separated list, only regions with one of those labels are
 * read. Returns the label of one that a misspelling may have left out, for
 * gst_cf_labels_warn(), or 0. */
GQuark gst_cf_regions_read (
    GstBuffer *buffer, const char *labels, GArray *regions);

/* Stores the tracks of @regions, which have been read from the writable
 * @buffer. @now is the frame's running time. */
void gst_cf_regions_write_tracks (
    GstBuffer *buffer, const GArray *regions, GstClockTime now);

/* Returns the box of @meta. Its x and y are read as signed, because some
 * detectors store negative positions in them. */
CfRect gst_cf_region_meta_rect (const GstVideoRegionOfInterestMeta *meta);
