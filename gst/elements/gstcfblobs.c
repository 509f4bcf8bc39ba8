/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudablobs
 *
 * Counts and measures blobs, which are connected sets of pixels that are
 * bright, dark or of one colour. The results are posted as an element message
 * named `cudablobs`, and attached as the custom meta `GstCudaBlobsMeta` and as
 * regions of interest.
 *
 * |[
 * gst-launch-1.0 videotestsrc pattern=ball ! cudablobs ! cudaoverlay ! \
 *     autovideosink
 * ]|
 */
#include "gst/base/gstcfanalyser.h"
#include "gst/elements/gstcfblobfields.h"
#include "gst/elements/gstcfblobmarks.h"
#include "gst/elements/gstcfelements.h"

#define SETTING(member) offsetof (GstCfBlobs, settings.member)

/* These limits keep an area in the user's unit well within a double. */
#define MIN_PIXEL_SIZE 1e-12
#define MAX_PIXEL_SIZE 1e12

typedef enum {
  OUTPUT_FRAME,
  OUTPUT_MASK,
} Output;

typedef struct {
  CfBlobsMethod method;
  gdouble threshold, contrast;
  gint radius;
  GValue hue, saturation, value;
  gboolean invert;
  gint connectivity, min_area, max_area, max_blobs;
  Output output;
  GstCfBlobSettings fields;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfBlobs, gst_cf_blobs, GST, CF_BLOBS, GstCfAnalyser)

struct _GstCfBlobs {
  GstCfAnalyser parent;
  Settings settings;
  CfBlobsParams params; /* These have no areas, which change by themselves. */
  /* The blobs of the last measured frame. The back end owns them. */
  GstCfBlobList list;
};

#define gst_cf_blobs_parent_class parent_class
G_DEFINE_TYPE (GstCfBlobs, gst_cf_blobs, GST_TYPE_CF_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (
    cudablobs, "cudablobs", GST_RANK_NONE, gst_cf_blobs_get_type ());

GST_CF_DEFINE_ENUM (GstCfBlobsConnectivity, gst_cf_blobs_connectivity,
    { 8, "Pixels that share a side or a corner", "8" },
    { 4, "Pixels that share a side", "4" })

GST_CF_DEFINE_ENUM (GstCfBlobsMethod, gst_cf_blobs_method,
    { CF_BLOBS_FIXED, "Gray that reaches the threshold", "fixed" },
    { CF_BLOBS_OTSU, "Gray above each frame's threshold by Otsu's method",
        "otsu" },
    { CF_BLOBS_LOCAL, "Gray above the mean of its surroundings", "local" },
    { CF_BLOBS_COLOR, "A range of hue, saturation and value", "color" })

GST_CF_DEFINE_ENUM (GstCfBlobsOutput, gst_cf_blobs_output,
    { OUTPUT_FRAME, "The input as it is", "frame" },
    { OUTPUT_MASK, "The foreground in white, on black", "mask" })

static const GstCfReportKind kind = { "cudablobs", "GstCudaBlobsMeta", NULL,
  { { "count", GST_CF_QUANTITY_NUMBER, "Blobs", "blobs" } },
  gst_cf_draw_blobs };

static GstCfOutput
gst_cf_blobs_describe_output (GstCfFilter *filter)
{
  return GST_CF_BLOBS (filter)->settings.output == OUTPUT_MASK
      ? GST_CF_OUTPUT_MASK
      : (GstCfOutput){ .is_passthrough = TRUE };
}

/* Reads two limits from 0 to @most. Unless the scale is a circle, the lower one
 * must come first. */
static gboolean
read_range (const GValue *array, const char *name, gdouble most,
    gboolean is_circle, gdouble range[2], GError **error)
{
  guint count = gst_value_array_get_size (array);

  if (count != 2) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "%s needs two numbers, such as <0,%g>, and has %u", name, most, count);
    return FALSE;
  }
  for (int i = 0; i < 2; i++) {
    range[i] = g_value_get_double (gst_value_array_get_value (array, i));
    if (!(range[i] >= 0 && range[i] <= most)) {
      g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
          "%s has the limit %g, which must be from 0 to %g%s", name, range[i],
          most,
          is_circle ? ". A range through red is written as <350,20>" : "");
      return FALSE;
    }
  }
  if (!is_circle && range[0] > range[1]) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "%s runs from %g down to %g, and needs its lower limit first", name,
        range[0], range[1]);
    return FALSE;
  }
  return TRUE;
}

static gboolean
read_colors (const Settings *settings, CfBlobsParams *params, GError **error)
{
  return read_range (&settings->hue, "hue", 360, TRUE, params->hue, error) &&
      read_range (&settings->saturation, "saturation", 1, FALSE,
          params->saturation, error) &&
      read_range (&settings->value, "value", 1, FALSE, params->value, error);
}

/* Such limits would count nothing, and so keep every alarm silent. */
static gboolean
check_areas (const Settings *settings, GError **error)
{
  if (settings->max_area == 0 || settings->min_area <= settings->max_area)
    return TRUE;
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "min-area is %d and max-area is %d, so no blob can count",
      settings->min_area, settings->max_area);
  return FALSE;
}

static gboolean
gst_cf_blobs_check (GstCfFilter *filter, GError **error)
{
  const Settings *settings = &GST_CF_BLOBS (filter)->settings;

  return check_areas (settings, error) &&
      read_colors (settings, &(CfBlobsParams){ 0 }, error) &&
      GST_CF_FILTER_CLASS (parent_class)->check (filter, error);
}

static gboolean
gst_cf_blobs_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GstCfBlobs *self = GST_CF_BLOBS (filter);
  const Settings *settings = &self->settings;
  CfBlobsParams params = {
    .threshold = settings->threshold,
    .invert = settings->invert,
    .connectivity = settings->connectivity,
    .min_area = settings->min_area,
    .max_area = settings->max_area,
    .max_listed = settings->max_blobs,
    .method = settings->method,
    .radius = settings->radius,
    .contrast = settings->contrast,
    .measures_shapes = settings->fields.shape,
  };

  if (!check_areas (settings, error) ||
      !read_colors (settings, &params, error) ||
      !GST_CF_FILTER_CLASS (parent_class)->configure (filter, links, error))
    return FALSE;
  self->params = params;
  return TRUE;
}

static char *
gst_cf_blobs_check_field (
    gpointer analyser, const GstCfZone *zone, const char *field)
{
  const Settings *settings = &GST_CF_BLOBS (analyser)->settings;
  char *objection = gst_cf_blob_fields_check (&settings->fields, field);

  if (!objection && settings->max_blobs == 0 && !g_str_equal (field, "count"))
    return g_strdup ("it watches the listed blobs, but max-blobs is 0");
  return objection;
}

static GstCfAction
gst_cf_blobs_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  CfRect frame = gst_cf_analyser_get_bounds (analyser);
  gboolean masks = GST_CF_BLOBS (filter)->settings.output == OUTPUT_MASK;
  GstCfAction action = gst_cf_analyser_prepare (analyser, &frame, masks);

  return masks ? GST_CF_ACTION_TRANSFORM : action;
}

static gboolean
gst_cf_blobs_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfBlobs *self = GST_CF_BLOBS (filter);
  const GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  const CfArea *areas = &g_array_index (analyser->areas, CfArea, 0);
  CfBlobsParams params = self->params;

  params.within = areas;
  params.zones = areas + 1;
  params.n_zones = analyser->areas->len - 1;
  params.serial = analyser->areas_serial;
  self->list = (GstCfBlobList){
    .blobs = gst_cf_filter_measure (filter, cf_blobs (in, out, &params), error),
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
  const GstCfBlobs *self = GST_CF_BLOBS (analyser);

  gst_cf_blob_fields_write (&self->settings.fields, self->list, area, fields);
}

static void
gst_cf_blobs_complete (GstCfAnalyser *analyser, GstCfReport *report)
{
  const GstCfBlobs *self = GST_CF_BLOBS (analyser);
  const GstCfBlobSettings *fields = &self->settings.fields;

  gst_cf_blob_list_complete (&self->list, "blob", report);
  if (fields->shape)
    report->marks = gst_cf_blob_marks_new (&self->list, fields->pixel_size);
}

/* Returns the area of the zone called @name, or NULL if there is none. Ignored
 * zones have no areas. */
static const CfArea *
find_area (const GstCfAnalyser *analyser, const char *name)
{
  for (guint i = 0, area = 0; name && i < analyser->zones->len; i++) {
    const GstCfZone *zone = analyser->zones->pdata[i];

    area += !zone->ignore;
    if (g_str_equal (zone->name, name))
      return &g_array_index (analyser->areas, CfArea, area);
  }
  return NULL;
}

static GArray *
gst_cf_blobs_find_culprits (
    GstCfAnalyser *analyser, const GstCfReport *report, GstCfAlarm *alarm)
{
  if (g_str_equal (alarm->field, "count"))
    return NULL;
  return gst_cf_blob_fields_watch (&GST_CF_BLOBS (analyser)->list,
      report->results, find_area (analyser, alarm->zone), alarm);
}

/* The specification of an array cannot hold these defaults. */
static void
gst_cf_blobs_constructed (GObject *object)
{
  G_OBJECT_CLASS (parent_class)->constructed (object);
  gst_util_set_object_arg (object, "hue", "<0.0,360.0>");
  gst_util_set_object_arg (object, "saturation", "<0.3,1.0>");
  gst_util_set_object_arg (object, "value", "<0.1,1.0>");
}

static void
gst_cf_blobs_init (GstCfBlobs *self)
{
}

static GParamSpec *
range_param_spec (const char *name, const char *nick, const char *blurb)
{
  return gst_param_spec_array (name, nick, blurb,
      g_param_spec_double (name, NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS),
      GST_CF_SETTING_FLAGS);
}

static void
install_foreground_settings (GstCfBlobsClass *klass)
{
  gst_cf_install_setting (klass, SETTING (method),
      g_param_spec_enum ("method", "Method", "Which pixels are foreground",
          gst_cf_blobs_method_get_type (), CF_BLOBS_FIXED,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (threshold),
      g_param_spec_double ("threshold", "Threshold",
          "For method=fixed: the least gray of a blob's pixels, as a share of "
          "white",
          0, 1, 0.5, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (invert),
      g_param_spec_boolean ("invert", "Invert",
          "Find dark blobs, or those outside the range of colours", FALSE,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (radius),
      g_param_spec_int ("radius", "Radius",
          "For method=local: the radius of the window, in pixels; 0 is an "
          "eighth of the frame's shorter side",
          0, CF_BLOBS_MAX_RADIUS, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (contrast),
      g_param_spec_double ("contrast", "Contrast",
          "For method=local: by how many 8-bit sample values a pixel must "
          "exceed the mean of its window",
          -UINT8_MAX, UINT8_MAX, 10, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (hue),
      range_param_spec ("hue", "Hue",
          "For method=color: the range of hue in degrees, by default <0,360>; "
          "it may wrap, as <350,20> does"));
  gst_cf_install_setting (klass, SETTING (saturation),
      range_param_spec ("saturation", "Saturation",
          "For method=color: the range of saturation, by default <0.3,1>"));
  gst_cf_install_setting (klass, SETTING (value),
      range_param_spec ("value", "Value",
          "For method=color: the range of the brightest channel, by default "
          "<0.1,1>"));
  gst_cf_install_setting (klass, SETTING (output),
      g_param_spec_enum ("output", "Output", "What to put out",
          gst_cf_blobs_output_get_type (), OUTPUT_FRAME, GST_CF_CONTROLLABLE));
}

static void
install_blob_settings (GstCfBlobsClass *klass)
{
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
  gst_cf_install_setting (klass, SETTING (fields.shape),
      g_param_spec_boolean ("shape", "Shape",
          "Measure the angle, length, breadth, holes and colour of each listed "
          "blob",
          FALSE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (fields.pixel_size),
      g_param_spec_double ("pixel-size", "Pixel size",
          "The side of a pixel in the unit, for length-value, breadth-value "
          "and area-value",
          MIN_PIXEL_SIZE, MAX_PIXEL_SIZE, 1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (fields.unit),
      g_param_spec_string ("unit", "Unit", "The unit of pixel-size, such as mm",
          NULL, GST_CF_SETTING_FLAGS));
}

static void
gst_cf_blobs_class_init (GstCfBlobsClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);
  GstCfAnalyserClass *analyser_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA blob finder", "Filter/Analyzer/Video/Hardware",
      "Counts bright, dark or coloured objects, and measures their places, "
      "sizes and shapes",
      GST_CF_AUTHOR);
  gst_cf_analyser_class_set_kind (analyser_class, &kind);

  install_foreground_settings (klass);
  install_blob_settings (klass);

  G_OBJECT_CLASS (klass)->constructed = gst_cf_blobs_constructed;
  filter_class->describe_output = gst_cf_blobs_describe_output;
  filter_class->check = gst_cf_blobs_check;
  filter_class->configure = gst_cf_blobs_configure;
  filter_class->prepare = gst_cf_blobs_prepare;
  filter_class->process = gst_cf_blobs_process;
  analyser_class->check_field = gst_cf_blobs_check_field;
  analyser_class->find_culprits = gst_cf_blobs_find_culprits;
  analyser_class->write_fields = gst_cf_blobs_write_fields;
  analyser_class->complete = gst_cf_blobs_complete;
}
