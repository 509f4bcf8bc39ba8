/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/match.h"
#include "tests/support/model.h"

/* Too few for an estimate, which has no model, but tests of its own. */
#define MAX_FEATURES 6

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  return ref_picture_copy (frame->in);
}

static GArray *
find_features (const char *element, const RefPicture *in)
{
  return ref_find_features (in, NULL, model_number (element, "threshold", 20),
      model_number (element, "max-features", 1000), cf_match_get_pattern ());
}

static gboolean
is_in_zone (int x, int y)
{
  CfRect zone = model_zone.bounds;

  return x >= zone.x && x < zone.x + zone.width && y >= zone.y &&
      y < zone.y + zone.height;
}

static GstStructure *
measure_zone (const GArray *features, const GArray *matches)
{
  int n_features = 0, n_matches = 0;

  for (guint i = 0; i < features->len; i++) {
    const RefFeature *feature = &g_array_index (features, RefFeature, i);

    n_features += is_in_zone (feature->x, feature->y);
  }
  for (guint i = 0; matches && i < matches->len; i++) {
    const CfMatchPair *pair = &g_array_index (matches, CfMatchPair, i);

    n_matches += is_in_zone (pair->to.x, pair->to.y);
  }
  return gst_structure_new ("zone", "features", G_TYPE_INT, n_features,
      "matches", G_TYPE_INT, n_matches, "inliers", G_TYPE_INT, 0, NULL);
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
  GValue points = G_VALUE_INIT;

  gst_structure_take_value (
      fields, "points", g_value_init (&points, GST_TYPE_ARRAY));
  model_add_zone (element, fields, measure_zone (features, matches));
  return fields;
}

static void
make_up (Draft *draft)
{
  draft_choose (draft, "threshold", "20 1 60");
  draft_set (
      draft, "max-features=%d", random_int (draft->random, 1, MAX_FEATURES));
  if (draft->with_options)
    draft_add_zone (draft);
}

const Model model_match = { "cudamatch", "cudamatch", filter, measure,
  make_up };
