/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudablobs
 *
 * Counts and measures the connected sets of bright pixels in frames, and passes
 * those on. The results are posted as an element message named `cudablobs`, and
 * attached as the custom meta `GstCudaBlobsMeta` and as regions of interest.
 *
 * |[
 * gst-launch-1.0 videotestsrc pattern=ball ! cudablobs ! cudaoverlay ! \
 *     autovideosink
 * ]|
 */
#include "gst/analysis/gstcfbloblist.h"
#include "gst/base/gstcfanalyser.h"
#include "gst/elements/gstcfelements.h"

#define SETTING(member) offsetof (GstCfBlobs, settings.member)

typedef struct {
  gdouble threshold;
  gboolean invert;
  gint connectivity, min_area, max_area, max_blobs;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfBlobs, gst_cf_blobs, GST, CF_BLOBS, GstCfAnalyser)

struct _GstCfBlobs {
  GstCfAnalyser parent;
  Settings settings;
  /* The blobs of the last measured frame. The back end owns them. */
  GstCfBlobList list;
};

G_DEFINE_TYPE (GstCfBlobs, gst_cf_blobs, GST_TYPE_CF_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (
    cudablobs, "cudablobs", GST_RANK_NONE, gst_cf_blobs_get_type ());

GST_CF_DEFINE_ENUM (GstCfBlobsConnectivity, gst_cf_blobs_connectivity,
    { 8, "Pixels that share a side or a corner", "8" },
    { 4, "Pixels that share a side", "4" })

static const GstCfReportKind kind = { "cudablobs", "GstCudaBlobsMeta", "count",
  { { "count", GST_CF_QUANTITY_NUMBER, "Blobs", "blobs" } } };

static gboolean
gst_cf_blobs_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfBlobs *self = GST_CF_BLOBS (filter);
  const GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  const Settings *settings = &self->settings;
  const CfArea *areas = &g_array_index (analyser->areas, CfArea, 0);
  CfBlobsParams params = {
    .threshold = settings->threshold,
    .invert = settings->invert,
    .connectivity = settings->connectivity,
    .min_area = settings->min_area,
    .max_area = settings->max_area,
    .max_listed = settings->max_blobs,
    .within = areas,
    .zones = areas + 1,
    .n_zones = analyser->areas->len - 1,
    .serial = analyser->areas_serial,
  };

  self->list = (GstCfBlobList){
    .blobs =
        gst_cf_filter_measure (filter, cf_blobs (in, NULL, &params), error),
    .cell_size = 1,
    .width = in->width,
    .height = in->height,
  };
  return self->list.blobs != NULL;
}

static void
gst_cf_blobs_write_fields (
    GstCfAnalyser *analyser, int area, GstStructure *fields)
{
  gst_cf_blob_list_write_fields (&GST_CF_BLOBS (analyser)->list, area, fields);
}

static void
gst_cf_blobs_complete (GstCfAnalyser *analyser, GstCfReport *report)
{
  gst_cf_blob_list_complete (&GST_CF_BLOBS (analyser)->list, "blob", report);
}

static void
gst_cf_blobs_init (GstCfBlobs *self)
{
}

static void
gst_cf_blobs_class_init (GstCfBlobsClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);
  GstCfAnalyserClass *analyser_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA blob finder", "Filter/Analyzer/Video/Hardware",
      "Counts connected sets of bright or dark pixels, and measures their "
      "boxes, areas and centres",
      GST_CF_AUTHOR);
  gst_cf_analyser_class_set_kind (analyser_class, &kind);

  gst_cf_install_setting (klass, SETTING (threshold),
      g_param_spec_double ("threshold", "Threshold",
          "The least gray of a blob's pixels, as a share of white", 0, 1, 0.5,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (invert),
      g_param_spec_boolean ("invert", "Invert",
          "Find blobs of the pixels below the threshold", FALSE,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (connectivity),
      g_param_spec_enum ("connectivity", "Connectivity",
          "Which pixels are neighbours", gst_cf_blobs_connectivity_get_type (),
          8, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (min_area),
      g_param_spec_int ("min-area", "Minimum area",
          "The fewest pixels of a blob that counts", 0, G_MAXINT, 1,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (max_area),
      g_param_spec_int ("max-area", "Maximum area",
          "The most pixels of a blob that counts; 0 is no limit", 0, G_MAXINT,
          0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (max_blobs),
      g_param_spec_int ("max-blobs", "Maximum blobs",
          "How many of the largest blobs to list; all are counted", 0,
          CF_BLOBS_MAX_LISTED, 256, GST_CF_CONTROLLABLE));

  filter_class->process = gst_cf_blobs_process;
  analyser_class->write_fields = gst_cf_blobs_write_fields;
  analyser_class->complete = gst_cf_blobs_complete;
}
