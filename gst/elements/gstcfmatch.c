/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudamatch
 *
 * Matches the corners of each frame with those of a reference frame, and tells
 * how the picture has shifted, rotated and zoomed. The results are posted as an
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
#include "gst/elements/gstcfmatchmarks.h"
#include "kernels/ops/match/match.h"

#define SETTING(member) offsetof (GstCfMatch, settings.member)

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
  Settings settings;

  gint wants_reference; /* This is atomic, and set-reference sets it. */
  CfRect reference_frame; /* It is empty while there is no reference. */
  /* The reference has only faint corners, and no frame has matched it yet. */
  gboolean is_on_trial;
  /* The results of the last measured frame. The back end owns them. */
  const CfMatchResults *results;
  gboolean had_reference; /* That frame was compared with an earlier one. */
};

#define gst_cf_match_parent_class parent_class
G_DEFINE_TYPE (GstCfMatch, gst_cf_match, GST_TYPE_CF_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (
    cudamatch, "cudamatch", GST_RANK_NONE, gst_cf_match_get_type ());

GST_CF_DEFINE_ENUM (GstCfMatchReference, gst_cf_match_reference,
    { REFERENCE_PREVIOUS, "The last measured frame", "previous" },
    { REFERENCE_FIRST,
        "The first frame with features, or the one after set-reference",
        "first" })

static void
gst_cf_match_set_reference (GstCfMatch *self)
{
  g_atomic_int_set (&self->wants_reference, TRUE);
}

static const GstCfReportKind kind = { "cudamatch", GST_CF_MATCH_META,
  "features, matches, inliers, angle, scale, shift-x, shift-y, displacement",
  .draw = gst_cf_draw_matches };

/* The reference is kept through a flush, a lost signal and new caps of the same
 * size. Otherwise a camera could be moved during an outage without the element
 * noticing. */
static void
gst_cf_match_reset (GstCfFilter *filter)
{
  GstCfMatch *self = GST_CF_MATCH (filter);
  CfRect frame = gst_cf_analyser_get_bounds (&self->parent);

  if (self->settings.reference == REFERENCE_PREVIOUS ||
      !cf_rect_equal (frame, self->reference_frame))
    self->reference_frame = (CfRect){ 0 };
  GST_CF_FILTER_CLASS (parent_class)->reset (filter);
}

static gboolean
gst_cf_match_stop (GstBaseTransform *trans)
{
  GST_CF_MATCH (trans)->reference_frame = (CfRect){ 0 };
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static GstCfAction
gst_cf_match_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfMatch *self = GST_CF_MATCH (filter);

  /* As after a flush, this frame is then measured whatever the interval. */
  if (g_atomic_int_compare_and_exchange (&self->wants_reference, TRUE, FALSE)) {
    self->reference_frame = (CfRect){ 0 };
    gst_cf_match_reset (filter);
  }
  return GST_CF_FILTER_CLASS (parent_class)->prepare (filter, inbuf, error);
}

static gboolean
gst_cf_match_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfMatch *self = GST_CF_MATCH (filter);
  GstCfAnalyser *analyser = &self->parent;
  gboolean has_reference = self->reference_frame.width > 0;
  gboolean follows = self->settings.reference == REFERENCE_PREVIOUS;
  CfMatchParams params = {
    .threshold = self->settings.threshold,
    .max_features = self->settings.max_features,
    .has_reference = has_reference,
    .becomes_reference = !has_reference || follows,
    .areas = &g_array_index (analyser->areas, CfArea, 0),
    .n_areas = analyser->areas->len,
    .serial = analyser->areas_serial,
    .replaces_unmatched_reference = self->is_on_trial,
  };

  self->results =
      gst_cf_filter_measure (filter, cf_match (in, NULL, &params), error);
  if (!self->results)
    return FALSE;

  /* Many cameras start with dark frames, to which nothing could be matched.
   * Their noise has faint corners, as a dim scene has, so such a reference is
   * kept only if the next frame matches it. */
  self->is_on_trial = self->results->became_reference &&
      self->results->n_strong_corners < CF_MATCH_MIN_INLIERS;
  self->reference_frame = gst_cf_analyser_get_bounds (analyser);
  self->had_reference = has_reference;
  return TRUE;
}

static void
gst_cf_match_complete (GstCfAnalyser *analyser, GstCfReport *report)
{
  const GstCfMatch *self = GST_CF_MATCH (analyser);
  GstCfMatchMarks marks = { self->had_reference,
    self->results->became_reference };

  report->marks = g_bytes_new (&marks, sizeof marks);
}

static void
write_points (const CfMatchResults *results, GstStructure *fields)
{
  int n_inliers = results->areas[0].n_inliers;
  GValue array = G_VALUE_INIT, zero = G_VALUE_INIT;

  gst_value_array_init (&array, 4 * n_inliers);
  g_value_init (&zero, G_TYPE_INT);
  for (int i = 0; i < n_inliers; i++) {
    const CfMatchPair *pair = &results->inliers[i];
    const int numbers[] = { pair->from.x, pair->from.y, pair->to.x,
      pair->to.y };

    for (gsize k = 0; k < G_N_ELEMENTS (numbers); k++) {
      /* A plain copy is much faster than initialising each value. */
      GValue number = zero;

      g_value_set_int (&number, numbers[k]);
      gst_value_array_append_and_take_value (&array, &number);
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
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);
  GstCfAnalyserClass *analyser_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA feature matching", "Filter/Analyzer/Video/Hardware",
      "Matches corners with a reference frame, and measures the camera's "
      "shift, rotation and zoom",
      GST_CF_AUTHOR);
  gst_cf_analyser_class_set_kind (analyser_class, &kind);

  gst_cf_install_setting (klass, SETTING (reference),
      g_param_spec_enum ("reference", "Reference", "The frame to compare with",
          gst_cf_match_reference_get_type (), REFERENCE_PREVIOUS,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (threshold),
      g_param_spec_int ("threshold", "Threshold",
          "A corner differs from its surroundings by more than this, in 8-bit "
          "sample values",
          1, G_MAXUINT8, 5, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (max_features),
      g_param_spec_int ("max-features", "Maximum features",
          "How many corners to keep, from all parts of the frame", 1,
          CF_MATCH_MAX_FEATURES, 1000, GST_CF_CONTROLLABLE));

  /**
   * GstCfMatch::set-reference:
   *
   * Makes the next frame the reference. May be emitted on any thread.
   */
  g_signal_new_class_handler ("set-reference", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
      G_CALLBACK (gst_cf_match_set_reference), NULL, NULL, NULL, G_TYPE_NONE,
      0);

  GST_BASE_TRANSFORM_CLASS (klass)->stop = gst_cf_match_stop;
  filter_class->reset = gst_cf_match_reset;
  filter_class->prepare = gst_cf_match_prepare;
  filter_class->process = gst_cf_match_process;
  analyser_class->write_fields = gst_cf_match_write_fields;
  analyser_class->complete = gst_cf_match_complete;
}
