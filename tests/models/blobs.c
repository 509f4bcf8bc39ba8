/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/blobs.h"
#include "tests/support/model.h"

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  return ref_picture_copy (frame->in);
}

static void
append_blob (
    GValue *array, const GstVideoInfo *info, const CfBlob *blob, int cell)
{
  int x = blob->left * cell, y = blob->top * cell;
  int width = MIN ((int) (blob->right + 1) * cell, info->width) - x;
  int height = MIN ((int) (blob->bottom + 1) * cell, info->height) - y;
  double center_x = ((double) blob->sum_x / blob->area + 0.5) * cell - 0.5;
  double center_y = ((double) blob->sum_y / blob->area + 0.5) * cell - 0.5;
  GValue item = G_VALUE_INIT;

  g_value_take_boxed (g_value_init (&item, GST_TYPE_STRUCTURE),
      gst_structure_new ("blob", "x", G_TYPE_INT, x, "y", G_TYPE_INT, y,
          "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, "area",
          G_TYPE_INT, MIN ((int) blob->area * cell * cell, width * height),
          "center-x", G_TYPE_DOUBLE, MIN (center_x, info->width - 1),
          "center-y", G_TYPE_DOUBLE, MIN (center_y, info->height - 1), NULL));
  gst_value_array_append_and_take_value (array, &item);
}

GstStructure *
model_list_blobs (
    const char *name, const GstVideoInfo *info, const CfBlobs *blobs, int cell)
{
  GstStructure *fields =
      gst_structure_new (name, "width", G_TYPE_INT, info->width, "height",
          G_TYPE_INT, info->height, "count", G_TYPE_INT, blobs->count, NULL);
  GValue array = G_VALUE_INIT;

  g_value_init (&array, GST_TYPE_ARRAY);
  for (guint i = 0; i < blobs->n_listed; i++)
    append_blob (&array, info, &blobs->listed[i], cell);
  gst_structure_take_value (fields, "blobs", &array);
  return fields;
}

static GstStructure *
measure (const char *element, const RefPicture *in, const RefPicture *previous)
{
  CfBlobsParams params = {
    .threshold = model_number (element, "threshold", 0.5),
    .invert = model_choice (element, "invert", MODEL_BOOLEAN),
    .connectivity = model_number (element, "connectivity", 8),
    .min_area = model_number (element, "min-area", 1),
    .max_area = model_number (element, "max-area", 0),
    .max_listed = model_number (element, "max-blobs", 256),
    .zones = &model_zone,
    .n_zones = 1,
  };
  CfBlobs *blobs = ref_blobs (in, &params);
  GstStructure *fields = model_list_blobs ("cudablobs", &in->info, blobs, 1);

  model_add_zone (element, fields,
      gst_structure_new (
          "zone", "count", G_TYPE_INT, blobs->zone_counts[0], NULL));
  g_free (blobs);
  return fields;
}

static void
make_up (Draft *draft)
{
  draft_choose (draft, "threshold", "0.5 0.25 0.625");
  draft_choose (draft, "invert", MODEL_BOOLEAN);
  draft_choose (draft, "connectivity", "8 4");
  draft_choose (draft, "max-blobs", "1 3 8");
  if (draft->with_options) {
    draft_set (
        draft, "min-area=2 max-area=%d", random_int (draft->random, 0, 50));
    draft_add_zone (draft);
  }
  /* With metas, cudaoverlay would upload new boxes for each frame, and the
   * chain would never reach a steady state. */
  if (!draft->info.finfo)
    draft_set (draft, "attach-meta=false");
  /* cudablobs adds region metas of its own. */
  draft->region_is_intact = FALSE;
}

const Model model_blobs = { "cudablobs", "cudablobs", filter, measure,
  make_up };
