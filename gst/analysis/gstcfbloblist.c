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

static GstStructure *
describe_blob (const GstCfBlobList *list, const CfBlob *blob)
{
  CfRect box = find_box (list, blob);
  int area = blob->area * list->cell_size * list->cell_size;

  /* clang-format off */
  return gst_structure_new ("blob",
      "x", G_TYPE_INT, box.x,
      "y", G_TYPE_INT, box.y,
      "width", G_TYPE_INT, box.width,
      "height", G_TYPE_INT, box.height,
      "area", G_TYPE_INT, MIN (area, box.width * box.height),
      "center-x", G_TYPE_DOUBLE,
          find_center (list, blob->sum_x, blob->area, list->width),
      "center-y", G_TYPE_DOUBLE,
          find_center (list, blob->sum_y, blob->area, list->height),
      NULL);
  /* clang-format on */
}

void
gst_cf_blob_list_write_fields (
    const GstCfBlobList *list, int area, GstStructure *fields)
{
  const CfBlobs *blobs = list->blobs;
  GValue array = G_VALUE_INIT;

  gst_structure_set (fields, "count", G_TYPE_INT,
      area == 0 ? blobs->count : blobs->zone_counts[area - 1], NULL);
  if (area > 0)
    return;

  gst_value_array_init (&array, blobs->n_listed);
  for (guint i = 0; i < blobs->n_listed; i++) {
    GValue item = G_VALUE_INIT;

    g_value_take_boxed (g_value_init (&item, GST_TYPE_STRUCTURE),
        describe_blob (list, &blobs->listed[i]));
    gst_value_array_append_and_take_value (&array, &item);
  }
  gst_structure_take_value (fields, "blobs", &array);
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
