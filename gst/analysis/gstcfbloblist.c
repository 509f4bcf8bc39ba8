/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfbloblist.h"

static CfRect
find_box (const GstCfBlobList *list, const CfBlob *blob)
{
  int cell = list->cell_size;
  int left = blob->left * cell, right = (blob->right + 1) * cell;
  int top = blob->top * cell, bottom = (blob->bottom + 1) * cell;

  return (CfRect){ left, top, MIN (right, list->width) - left,
    MIN (bottom, list->height) - top };
}

/* Returns a blob's centroid in frame pixels, along an axis on which the frame
 * is @size pixels long. */
static gdouble
find_center (const GstCfBlobList *list, guint64 sum, guint32 area, int size)
{
  gdouble cell = list->cell_size;

  return MIN ((gdouble) sum / area * cell + (cell - 1) / 2, size - 1);
}

static void
describe_blob (const GstCfBlobList *list, const CfBlob *blob, GstCfList *items)
{
  CfRect box = find_box (list, blob);
  int area = blob->area * list->cell_size * list->cell_size;

  gst_cf_list_set_int (items, "x", box.x);
  gst_cf_list_set_int (items, "y", box.y);
  gst_cf_list_set_int (items, "width", box.width);
  gst_cf_list_set_int (items, "height", box.height);
  gst_cf_list_set_int (items, "area", MIN (area, box.width * box.height));
  gst_cf_list_set_double (items, "center-x",
      find_center (list, blob->sum_x, blob->area, list->width));
  gst_cf_list_set_double (items, "center-y",
      find_center (list, blob->sum_y, blob->area, list->height));
}

void
gst_cf_blob_list_write_fields (
    const GstCfBlobList *list, int area, GstStructure *fields)
{
  const CfBlobs *blobs = list->blobs;
  GstCfList items;

  gst_structure_set (fields, "count", G_TYPE_INT,
      area == 0 ? blobs->count : blobs->zone_counts[area - 1], NULL);
  if (area > 0)
    return;

  gst_cf_list_begin (&items, "blob", blobs->n_listed);
  for (guint i = 0; i < blobs->n_listed; i++) {
    describe_blob (list, &blobs->listed[i], &items);
    if (list->describe)
      list->describe (list, i, &items);
    gst_cf_list_end_item (&items);
  }
  gst_cf_list_end (&items, fields, "blobs");
}

void
gst_cf_blob_list_complete (
    const GstCfBlobList *list, const char *label, GstCfReport *report)
{
  GstCfRegion region = { .label = g_quark_from_static_string (label) };

  for (guint i = 0; i < list->blobs->n_listed; i++) {
    region.box = find_box (list, &list->blobs->listed[i]);
    g_array_append_val (report->regions, region);
  }
}
