/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions write the fields that only cudablobs gives its blobs, and let
 * alarms watch them. */
#pragma once

#include "gst/analysis/gstcfalarms.h"
#include "gst/analysis/gstcfbloblist.h"

/* These settings decide which fields a blob has. */
typedef struct {
  gboolean shape;
  gdouble pixel_size;
  gchar *unit;
} GstCfBlobSettings;

/* Does gst_cf_blob_list_write_fields(), and adds the shapes and the values. */
void gst_cf_blob_fields_write (const GstCfBlobSettings *settings,
    GstCfBlobList list, int area, GstStructure *fields);

/* Returns NULL if an alarm can watch @field, or else the reason, to free. */
char *gst_cf_blob_fields_check (
    const GstCfBlobSettings *settings, const char *field);

/* Returns the indices of the blobs in @results that meet the condition of
 * @alarm, and sets its value. Only whole blobs with their centres in @area
 * count, or all whole blobs if @area is NULL. */
GArray *gst_cf_blob_fields_watch (const GstCfBlobList *list,
    const GstStructure *results, const CfArea *area, GstCfAlarm *alarm);

/* Such a blob may go on beyond the frame, so its measures may be too small. */
static inline gboolean
gst_cf_blob_touches_edge (const GstCfBlobList *list, const CfBlob *blob)
{
  return blob->left == 0 || blob->top == 0 ||
      (int) blob->right == list->width - 1 ||
      (int) blob->bottom == list->height - 1;
}
