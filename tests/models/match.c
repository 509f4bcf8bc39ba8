/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/match.h"
#include "tests/support/model.h"

/* So few features give no motion estimate. The estimate has no model, and is
 * tested separately. */
#define MAX_FEATURES 6

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  return ref_picture_copy (frame->in);
}

static GArray *
find_features (const char *element, const RefPicture *in)
{
  return ref_find_features (in, NULL, model_number (element, "threshold", 5),
      model_number (element, "max-features", 1000), cf_match_get_pattern ());
}

static GstStructure *
measure (const char *element, const RefPicture *in, const RefPicture *previous)
{
  if (model_number (element, "max-features", 1000) > MAX_FEATURES)
    return NULL;

  g_autoptr (GArray) features = find_features (element, in);
  g_autoptr (GArray) earlier =
      previous ? find_features (element, previous) : NULL;
  g_autoptr (GArray) matches = previous ? ref_match (earlier, features) : NULL;
  GstStructure *fields = gst_structure_new ("cudamatch", "width", G_TYPE_INT,
      in->info.width, "height", G_TYPE_INT, in->info.height, "features",
      G_TYPE_INT, features->len, "matches", G_TYPE_INT,
      matches ? matches->len : 0, "inliers", G_TYPE_INT, 0, NULL);
  CfMatchSummary zone = ref_count_in_area (features, matches, &model_zone);
  GValue points = G_VALUE_INIT;

  gst_structure_take_value (
      fields, "points", g_value_init (&points, GST_TYPE_ARRAY));
  model_add_zone (element, fields,
      gst_structure_new ("zone", "features", G_TYPE_INT, zone.n_features,
          "matches", G_TYPE_INT, zone.n_matches, "inliers", G_TYPE_INT, 0,
          NULL));
  return fields;
}

static void
make_up (Draft *draft)
{
  draft_choose (draft, "threshold", "5 1 20 60");
  draft_set (
      draft, "max-features=%d", random_int (draft->random, 1, MAX_FEATURES));
  if (draft->with_options)
    draft_add_zone (draft);
}

const Model model_match = { "cudamatch", "cudamatch", filter, measure,
  make_up };
