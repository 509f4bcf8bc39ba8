/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions draw cudablobs' shapes, and the blobs that raise alarms. */
#pragma once

#include "gst/analysis/gstcfbloblist.h"

/* Returns the marks of a report for @list, which has shapes. */
GBytes *gst_cf_blob_marks_new (const GstCfBlobList *list, gdouble pixel_size);

/* This is the draw() of cudablobs' reports. */
void gst_cf_draw_blobs (
    GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show);
