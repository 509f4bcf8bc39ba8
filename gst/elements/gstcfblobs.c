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

#define META_NAME "GstCudaBlobsMeta"
#define SETTING(field) offsetof (GstCfBlobs, settings.field)

typedef struct {
  gdouble threshold;
  gboolean invert;
  gint connectivity, min_area, max_area, max_blobs;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfBlobs, gst_cf_blobs, GST, CF_BLOBS, GstCfAnalyser)

struct _GstCfBlobs {
  GstCfAnalyser parent;
  Settings settings, active;
  GstCfBlobList list; /* of the last measured frame; the back end owns it */
};

#define gst_cf_blobs_parent_class parent_class
G_DEFINE_TYPE (GstCfBlobs, gst_cf_blobs, GST_TYPE_CF_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (
    cudablobs, "cudablobs", GST_RANK_NONE, gst_cf_blobs_get_type ());

GST_CF_DEFINE_ENUM (GstCfBlobsConnectivity, gst_cf_blobs_connectivity,
    { 8, "Pixels that share a side or a corner", "8" },
    { 4, "Pixels that share a side", "4" })

static GstCfPicture
gst_cf_blobs_take_settings (GstCfFilter *filter)
{
  GST_CF_BLOBS (filter)->active = GST_CF_BLOBS (filter)->settings;
  return GST_CF_FILTER_CLASS (parent_class)->take_settings (filter);
}

static gboolean
gst_cf_blobs_is_neutral (GstCfFilter *filter)
{
  return TRUE;
}

static char *
gst_cf_blobs_check_field (gpointer analyser, const char *field)
{
  return g_str_equal (field, "count")
      ? NULL
      : g_strdup_printf (
            "cudablobs measures no number \"%s\", only count", field);
}

static GstCfAction
gst_cf_blobs_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  CfRect frame = gst_cf_analyser_get_bounds (analyser);

  return gst_cf_analyser_prepare (analyser, inbuf, &frame, FALSE, error);
}

static gboolean
gst_cf_blobs_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfBlobs *self = GST_CF_BLOBS (filter);
  const GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  const Settings *active = &self->active;
  const CfArea *areas = &g_array_index (analyser->areas, CfArea, 0);
  CfBlobsParams params = {
    .threshold = active->threshold,
    .invert = active->invert,
    .connectivity = active->connectivity,
    .min_area = active->min_area,
    .max_area = active->max_area,
    .max_listed = active->max_blobs,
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
gst_cf_blobs_complete (
    GstCfAnalyser *analyser, GstCfReport *report, GstBuffer *buffer)
{
  gst_cf_blob_list_complete (
      &GST_CF_BLOBS (analyser)->list, "blob", report, buffer);
}

static void
gst_cf_blobs_init (GstCfBlobs *self)
{
}

static void
install_settings (GstCfBlobsClass *klass)
{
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
}

static void
gst_cf_blobs_class_init (GstCfBlobsClass *klass)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);
  GstCfAnalyserClass *analyser_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA blob finder", "Filter/Analyzer/Video/Hardware",
      "Counts connected sets of bright or dark pixels, and measures their "
      "boxes, areas and centres",
      GST_CF_AUTHOR);
  gst_cf_filter_class_add_pads (filter_class, GST_CF_PADS_PLAIN);
  gst_meta_register_custom (META_NAME, tags, NULL, NULL, NULL);
  install_settings (klass);

  filter_class->take_settings = gst_cf_blobs_take_settings;
  filter_class->is_neutral = gst_cf_blobs_is_neutral;
  filter_class->prepare = gst_cf_blobs_prepare;
  filter_class->process = gst_cf_blobs_process;
  analyser_class->message_name = "cudablobs";
  analyser_class->meta_name = META_NAME;
  analyser_class->check_field = gst_cf_blobs_check_field;
  analyser_class->write_fields = gst_cf_blobs_write_fields;
  analyser_class->complete = gst_cf_blobs_complete;
}
