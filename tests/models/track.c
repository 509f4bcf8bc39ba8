/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The chains' frames all have one region, "face", which stands still. Moving
 * objects are judged by ground truth, in the element's own suites. */
#include "tests/support/model.h"

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  return ref_picture_copy (frame->in);
}

static GstStructure *
describe_face (double age)
{
  const CfRect *box = &model_region;

  return gst_structure_new ("object", "id", G_TYPE_INT, 1, "label",
      G_TYPE_STRING, "face", "score", G_TYPE_DOUBLE, 1.0, "x", G_TYPE_INT,
      box->x, "y", G_TYPE_INT, box->y, "width", G_TYPE_INT, box->width,
      "height", G_TYPE_INT, box->height, "speed-x", G_TYPE_DOUBLE, 0.0,
      "speed-y", G_TYPE_DOUBLE, 0.0, "age", G_TYPE_DOUBLE, age, NULL);
}

/* The face is confirmed in the third frame. Its centre is in the model's zone,
 * and its bottom is not. */
static GstStructure *
follow (const char *element, const RefPicture *in, GstClockTime elapsed,
    gpointer *memory)
{
  if (!*memory)
    *memory = g_new0 (int, 1);

  int index = (*(int *) *memory)++;
  int count = index >= 2 && model_choice (element, "labels", "nobody face");
  int inside = count && model_choice (element, "anchor", "bottom center");
  double period = (double) elapsed / GST_SECOND;
  GstStructure *fields = gst_structure_new ("cudatrack", "width", G_TYPE_INT,
      in->info.width, "height", G_TYPE_INT, in->info.height, "count",
      G_TYPE_INT, count, "total", G_TYPE_INT, count, NULL);
  GValue objects = G_VALUE_INIT, face = G_VALUE_INIT;

  g_value_init (&objects, GST_TYPE_ARRAY);
  if (count) {
    g_value_take_boxed (g_value_init (&face, GST_TYPE_STRUCTURE),
        describe_face (index * period));
    gst_value_array_append_and_take_value (&objects, &face);
  }
  gst_structure_take_value (fields, "objects", &objects);
  model_add_zone (element, fields,
      gst_structure_new ("zone", "count", G_TYPE_INT, inside, "total",
          G_TYPE_INT, inside, "dwell", G_TYPE_DOUBLE,
          inside ? (index - 2) * period : 0.0, NULL));
  return fields;
}

static void
make_up (Draft *draft)
{
  draft_set (draft, "labels=%s", draft->region_is_intact ? "face" : "nobody");
  draft_choose (draft, "anchor", "bottom center");
  draft_choose (draft, "max-lost", "1 0");
  /* With metas, cudaoverlay would draw an id on some frames only. */
  draft_set (draft, "attach-meta=false");
  if (draft->with_options)
    draft_add_zone (draft);
}

const Model model_track = { "cudatrack", "cudatrack", filter,
  .make_up = make_up, .follow = follow, .forget = g_free,
  .outlives_caps = TRUE };
