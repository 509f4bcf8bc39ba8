/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Blobs as the fields and the metas that cudablobs and cudamotion share. */
#pragma once

#include "gst/analysis/gstcfreport.h"
#include "kernels/ops/blobs/blobs.h"

typedef struct {
  const CfBlobs *blobs;
  /* Each of their pixels stands for a square of this side, from 1, in a frame
   * of this size. Boxes are clipped to the frame. */
  int cell_size;
  int width, height;
} GstCfBlobList;

/* Adds "count" for one of an analyser's areas, and "blobs" for the first, which
 * is the frame's. */
void gst_cf_blob_list_write_fields (
    const GstCfBlobList *list, int area, GstStructure *fields);

/* For an analyser's complete(). Unless @buffer is NULL, replaces its regions of
 * interest of @type, a static string, with one for each listed blob. A region's
 * id is its place in the list. */
void gst_cf_blob_list_complete (const GstCfBlobList *list, const char *type,
    GstCfReport *report, GstBuffer *buffer);
