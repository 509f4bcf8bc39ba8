/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudamatch
 *
 * Matches the corners of each frame with those of a reference frame, and tells
 * how the picture has shifted, turned and zoomed. The results are posted as an
 * element message named `cudamatch`, and attached as the custom meta
 * `GstCudaMatchMeta`.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cudamatch reference=first \
 *     alarms=knocked,field=displacement,above=25,hold=2 ! cudaoverlay ! \
 *     autovideosink
 * ]|
 */
#include "gst/base/gstcfanalyser.h"
#include "gst/elements/gstcfelements.h"
#include "kernels/ops/match/match.h"

#define SETTING(field) offsetof (GstCfMatch, settings.field)

#define MATCH_META "GstCudaMatchMeta"

typedef enum {
  REFERENCE_PREVIOUS,
  REFERENCE_FIRST,
} Reference;

typedef struct {
  Reference reference;
  gint threshold, max_features;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfMatch, gst_cf_match, GST, CF_MATCH, GstCfAnalyser)

struct _GstCfMatch {
  GstCfAnalyser parent;
  Settings settings, active;

  gint wants_reference; /* atomic; set by the signal */
  /* Of the last measured frame. The back end owns them. */
  const CfMatchResults *results;
};

#define gst_cf_match_parent_class parent_class
G_DEFINE_TYPE (GstCfMatch, gst_cf_match, GST_TYPE_CF_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (
    cudamatch, "cudamatch", GST_RANK_NONE, gst_cf_match_get_type ());

GST_CF_DEFINE_ENUM (GstCfMatchReference, gst_cf_match_reference,
    { REFERENCE_PREVIOUS, "The last measured frame", "previous" },
    { REFERENCE_FIRST, "The first frame, or the one after set-reference",
        "first" })

static void
gst_cf_match_set_reference (GstCfMatch *self)
{
  g_atomic_int_set (&self->wants_reference, TRUE);
}

static GstCfPicture
gst_cf_match_take_settings (GstCfFilter *filter)
{
  GstCfMatch *self = GST_CF_MATCH (filter);

  self->active = self->settings;
  return GST_CF_FILTER_CLASS (parent_class)->take_settings (filter);
}

static gboolean
gst_cf_match_is_neutral (GstCfFilter *filter)
{
  return TRUE;
}

static char *
gst_cf_match_check_field (gpointer analyser, const char *field)
{
  static const char *const names[] = { "features", "matches", "inliers",
    "angle", "scale", "shift-x", "shift-y", "displacement", NULL };

  return g_strv_contains (names, field)
      ? NULL
      : g_strdup_printf ("cudamatch measures no number \"%s\"", field);
}

static GstCfAction
gst_cf_match_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfMatch *self = GST_CF_MATCH (filter);
  CfRect frame = gst_cf_analyser_get_bounds (&self->parent);

  /* As after a flush, this frame is then measured whatever the interval. */
  if (g_atomic_int_compare_and_exchange (&self->wants_reference, TRUE, FALSE))
    GST_CF_FILTER_GET_CLASS (filter)->reset (filter);
  return gst_cf_analyser_prepare (&self->parent, inbuf, &frame, FALSE, error);
}

static gboolean
gst_cf_match_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfMatch *self = GST_CF_MATCH (filter);
  const GstCfAnalyser *analyser = &self->parent;
  gboolean has_reference = gst_cf_analyser_has_results (analyser);
  CfMatchParams params = {
    .threshold = self->active.threshold,
    .max_features = self->active.max_features,
    .has_reference = has_reference,
    .becomes_reference =
        !has_reference || self->active.reference == REFERENCE_PREVIOUS,
    .areas = &g_array_index (analyser->areas, CfArea, 0),
    .n_areas = analyser->areas->len,
    .serial = analyser->areas_serial,
  };

  self->results =
      gst_cf_filter_measure (filter, cf_match (in, NULL, &params), error);
  return self->results != NULL;
}

static void
write_points (const CfMatchResults *results, GstStructure *fields)
{
  int n_inliers = results->areas[0].n_inliers;
  GValue array = G_VALUE_INIT, number = G_VALUE_INIT;

  gst_value_array_init (&array, 4 * n_inliers);
  g_value_init (&number, G_TYPE_INT);
  for (int i = 0; i < n_inliers; i++) {
    const CfMatchPair *pair = &results->inliers[i];
    const int numbers[] = { pair->from.x, pair->from.y, pair->to.x,
      pair->to.y };

    for (gsize k = 0; k < G_N_ELEMENTS (numbers); k++) {
      g_value_set_int (&number, numbers[k]);
      gst_value_array_append_value (&array, &number);
    }
  }
  gst_structure_take_value (fields, "points", &array);
}

static void
gst_cf_match_write_fields (
    GstCfAnalyser *analyser, int area, GstStructure *fields)
{
  const CfMatchResults *results = GST_CF_MATCH (analyser)->results;
  const CfMatchSummary *summary = &results->areas[area];

  /* clang-format off */
  gst_structure_set (fields,
      "features", G_TYPE_INT, summary->n_features,
      "matches", G_TYPE_INT, summary->n_matches,
      "inliers", G_TYPE_INT, summary->n_inliers,
      NULL);
  if (summary->n_inliers > 0)
    gst_structure_set (fields,
        "angle", G_TYPE_DOUBLE, summary->angle,
        "scale", G_TYPE_DOUBLE, summary->scale,
        "shift-x", G_TYPE_DOUBLE, summary->shift_x,
        "shift-y", G_TYPE_DOUBLE, summary->shift_y,
        "displacement", G_TYPE_DOUBLE, summary->displacement,
        NULL);
  /* clang-format on */
  if (area == 0)
    write_points (results, fields);
}

static void
gst_cf_match_init (GstCfMatch *self)
{
}

static void
gst_cf_match_class_init (GstCfMatchClass *klass)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);
  GstCfAnalyserClass *analyser_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA feature matching", "Filter/Analyzer/Video/Hardware",
      "Matches corners with a reference frame, and measures the camera's "
      "shift, turn and zoom",
      GST_CF_AUTHOR);
  gst_cf_filter_class_add_pads (filter_class, GST_CF_PADS_PLAIN);
  gst_meta_register_custom (MATCH_META, tags, NULL, NULL, NULL);

  gst_cf_install_setting (klass, SETTING (reference),
      g_param_spec_enum ("reference", "Reference", "The frame to compare with",
          gst_cf_match_reference_get_type (), REFERENCE_PREVIOUS,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (threshold),
      g_param_spec_int ("threshold", "Threshold",
          "A corner differs from its surroundings by more than this, in 8-bit "
          "codes",
          1, G_MAXUINT8, 20, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (max_features),
      g_param_spec_int ("max-features", "Maximum features",
          "How many of the strongest corners to keep", 1, CF_MATCH_MAX_FEATURES,
          1000, GST_CF_CONTROLLABLE));

  /**
   * GstCfMatch::set-reference:
   *
   * Makes the next frame the reference. May be emitted on any thread.
   */
  g_signal_new_class_handler ("set-reference", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
      G_CALLBACK (gst_cf_match_set_reference), NULL, NULL, NULL, G_TYPE_NONE,
      0);

  filter_class->take_settings = gst_cf_match_take_settings;
  filter_class->is_neutral = gst_cf_match_is_neutral;
  filter_class->prepare = gst_cf_match_prepare;
  filter_class->process = gst_cf_match_process;
  analyser_class->message_name = "cudamatch";
  analyser_class->meta_name = MATCH_META;
  analyser_class->check_field = gst_cf_match_check_field;
  analyser_class->write_fields = gst_cf_match_write_fields;
}
