/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/blobs.h"
#include "tests/reference/foreground.h"
#include "tests/reference/gray.h"
#include "tests/support/model.h"

#define METHODS "fixed otsu local color"
#define OUTPUTS "frame mask"

static void
read_range (const char *element, const char *name, const char *fallback,
    double range[2])
{
  const char *text = model_text (element, name);
  char *comma;

  range[0] = g_ascii_strtod ((text ? text : fallback) + 1, &comma);
  range[1] = g_ascii_strtod (comma + 1, NULL);
}

static CfBlobsParams
read_params (const char *element)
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
    .method = model_choice (element, "method", METHODS),
    .radius = model_number (element, "radius", 0),
    .contrast = model_number (element, "contrast", 10),
    .measures_shapes = model_choice (element, "shape", MODEL_BOOLEAN),
  };

  read_range (element, "hue", "<0,360>", params.hue);
  read_range (element, "saturation", "<0.3,1>", params.saturation);
  read_range (element, "value", "<0.1,1>", params.value);
  return params;
}

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  if (!model_choice (element, "output", OUTPUTS))
    return ref_picture_copy (frame->in);

  CfBlobsParams params = read_params (element);
  g_autoptr (RefPicture) mask = ref_foreground_mask (frame->in, &params);
  return ref_show_gray (mask, frame->in, model_gray_format (frame));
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

static void
set_near (GstStructure *fields, const char *name, double value, double slack)
{
  gst_structure_set (
      fields, name, GST_TYPE_DOUBLE_RANGE, value - slack, value + slack, NULL);
}

static void
add_shape (GstStructure *fields, const GstVideoInfo *info, const CfBlob *blob,
    const CfBlobShape *shape)
{
  gboolean is_inside = blob->left > 0 && blob->top > 0 &&
      (int) blob->right + 1 < info->width &&
      (int) blob->bottom + 1 < info->height;

  gst_structure_set (fields, "holes", G_TYPE_INT, shape->holes, "touches-edge",
      G_TYPE_BOOLEAN, !is_inside, NULL);
  set_near (fields, "angle", shape->angle, 1e-6);
  set_near (fields, "length", shape->length, 1e-3);
  set_near (fields, "breadth", shape->breadth, 1e-3);
  set_near (fields, "red", shape->color[0], 1e-4);
  set_near (fields, "green", shape->color[1], 1e-4);
  set_near (fields, "blue", shape->color[2], 1e-4);
}

/* Only pixel-size is modelled, and no unit. */
static void
add_details (const char *element, const GstVideoInfo *info,
    const CfBlobs *blobs, GstStructure *fields)
{
  gboolean has_shapes = model_choice (element, "shape", MODEL_BOOLEAN);
  double size = model_number (element, "pixel-size", 1);

  for (guint i = 0; i < blobs->n_listed; i++) {
    GstStructure *item = (GstStructure *) item_of (fields, "blobs", i);
    const CfBlobShape *shape = &cf_blobs_get_shapes (blobs)[i];

    if (has_shapes)
      add_shape (item, info, &blobs->listed[i], shape);
    if (has_shapes && size != 1) {
      set_near (item, "length-value", shape->length * size, 1e-3 * size);
      set_near (item, "breadth-value", shape->breadth * size, 1e-3 * size);
    }
    if (size != 1)
      set_near (item, "area-value", blobs->listed[i].area * size * size, 1e-9);
  }
  if (size != 1)
    gst_structure_set (fields, "unit", G_TYPE_STRING, "", NULL);
}

static GstStructure *
measure (const char *element, const RefPicture *in, const RefPicture *previous)
{
  CfBlobsParams params = read_params (element);
  CfBlobs *blobs = ref_blobs (in, &params);
  GstStructure *fields = model_list_blobs ("cudablobs", &in->info, blobs, 1);

  add_details (element, &in->info, blobs, fields);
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
  draft_choose (draft, "method", METHODS);
  draft_choose (draft, "radius", "0 1 40");
  draft_choose (draft, "shape", MODEL_BOOLEAN);
  /* No colour lies on these limits, where rounding would decide. */
  draft_set (draft, "hue=<300.123,99.877> saturation=<0.31234,1> value=<0,1>");
  if (draft->with_options) {
    draft_choose (draft, "pixel-size", "1 0.25");
    draft_set (
        draft, "min-area=2 max-area=%d", 2 * random_int (draft->random, 0, 25));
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
