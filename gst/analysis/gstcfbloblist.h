/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudablobs and cudamotion report their blobs through these functions. */
#pragma once

#include "gst/analysis/gstcflist.h"
#include "gst/analysis/gstcfreport.h"
#include "kernels/ops/blobs/blobs.h"

typedef struct GstCfBlobList GstCfBlobList;

struct GstCfBlobList {
  const CfBlobs *blobs;
  /* Each pixel of @blobs stands for a square of @cell_size pixels a side, in a
   * frame of @width by @height. Boxes are clipped to the frame. */
  int cell_size;
  int width, height;
  /* Optional. Sets further fields of the listed blob @index. */
  void (*describe) (const GstCfBlobList *list, guint index, GstCfList *items);
  gconstpointer data; /* This is for describe(). */
};

/* Adds "count" for one of an analyser's areas, and "blobs" for the first, which
 * is the frame's. */
void gst_cf_blob_list_write_fields (
    const GstCfBlobList *list, int area, GstStructure *fields);

/* Gives @report a region for each listed blob. @label is a static string. */
void gst_cf_blob_list_complete (
    const GstCfBlobList *list, const char *label, GstCfReport *report);
