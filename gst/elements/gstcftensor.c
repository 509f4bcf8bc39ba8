/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudatensor
 *
 * Turns a frame, or each of its regions of interest, into the input of a neural
 * network: resized, padded and normalised in one pass. The custom meta
 * `GstCudaTensorMeta` leads from the tensor back to the frame.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cudatensor width=224 height=224 fit=crop \
 *     mean="<0.485,0.456,0.406>" std="<0.229,0.224,0.225>" ! fakesink
 * ]|
 */
#include "gst/analysis/gstcfregions.h"
#include "gst/analysis/gstcfreport.h"
#include "gst/elements/gstcfelements.h"
#include "kernels/ops/tensor/tensor.h"

#include <math.h>

#define SETTING(member) offsetof (GstCfTensor, settings.member)

#define TENSOR_META "GstCudaTensorMeta"
/* These keep every normalised value inside single precision. */
#define MAX_NORM 1e9
#define MIN_STD 1e-9

typedef enum {
  FIT_LETTERBOX,
  FIT_STRETCH,
  FIT_CROP,
} Fit;

typedef enum {
  LAYOUT_NCHW,
  LAYOUT_NHWC,
} Layout;

typedef enum {
  REGIONS_FRAME,
  REGIONS_ROI_META,
} Regions;

typedef struct {
  gint width, height, batch_size;
  Fit fit;
  guint pad_color;
  CfScaleMethod method;
  CfTensorChannels channels;
  Layout layout;
  CfTensorType type;
  GValue mean, std;
  Regions regions;
  char *labels;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfTensor, gst_cf_tensor, GST, CF_TENSOR, GstCfFilter)

struct _GstCfTensor {
  GstCfFilter parent;
  Settings settings;

  CfTensorParams params; /* Its items are those of the current frame. */
  GArray *regions;
  gboolean has_warned; /* A frame has had more regions than a batch holds. */
};

#define gst_cf_tensor_parent_class parent_class
G_DEFINE_TYPE (GstCfTensor, gst_cf_tensor, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudatensor, "cudatensor", GST_RANK_NONE, gst_cf_tensor_get_type ());

GST_CF_DEFINE_ENUM (GstCfTensorFit, gst_cf_tensor_fit,
    { FIT_LETTERBOX, "All of the picture, in its own shape", "letterbox" },
    { FIT_STRETCH, "All of the picture, in the tensor's shape", "stretch" },
    { FIT_CROP, "The middle of the picture, without padding", "crop" })

GST_CF_DEFINE_ENUM (GstCfTensorChannels, gst_cf_tensor_channels,
    { CF_TENSOR_RGB, "Red, green, blue", "rgb" },
    { CF_TENSOR_BGR, "Blue, green, red", "bgr" },
    { CF_TENSOR_GRAY, "Gray", "gray" })

GST_CF_DEFINE_ENUM (GstCfTensorLayout, gst_cf_tensor_layout,
    { LAYOUT_NCHW, "A plane for each channel", "nchw" },
    { LAYOUT_NHWC, "A pixel's channels together", "nhwc" })

GST_CF_DEFINE_ENUM (GstCfTensorType, gst_cf_tensor_type,
    { CF_TENSOR_FLOAT32, "Normalised, in single precision", "float32" },
    { CF_TENSOR_FLOAT16, "Normalised, in half precision", "float16" },
    { CF_TENSOR_UINT8, "Sample values from 0 to 255", "uint8" })

GST_CF_DEFINE_ENUM (GstCfTensorRegions, gst_cf_tensor_regions,
    { REGIONS_FRAME, "The whole frame", "frame" },
    { REGIONS_ROI_META, "Each region of interest or analytics box",
        "roi-meta" })

static int
count_items (const Settings *settings)
{
  return settings->regions == REGIONS_FRAME ? 1 : settings->batch_size;
}

static GstCfOutput
gst_cf_tensor_describe_output (GstCfFilter *filter)
{
  const Settings *settings = &GST_CF_TENSOR (filter)->settings;
  int width = settings->width, height = settings->height;
  int channels = cf_tensor_n_channels (settings->channels);
  int items = count_items (settings);
  GstCfTensorInfo nchw = { settings->type, 4,
    { width, height, channels, items } };
  GstCfTensorInfo nhwc = { settings->type, 4,
    { channels, width, height, items } };

  return (GstCfOutput){ .converts = TRUE,
    .tensor = settings->layout == LAYOUT_NCHW ? nchw : nhwc };
}

/* A single number stands for all channels. */
static gboolean
read_numbers (const GValue *array, const char *name, guint n_channels,
    double least, double numbers[3], GError **error)
{
  guint count = gst_value_array_get_size (array);

  if (count != 1 && count != n_channels) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "%s has %u values, and needs one, or one for each of %u channels", name,
        count, n_channels);
    return FALSE;
  }
  for (guint c = 0; c < 3; c++) {
    numbers[c] = g_value_get_double (
        gst_value_array_get_value (array, MIN (c, count - 1)));
    if (!(fabs (numbers[c]) >= least && fabs (numbers[c]) <= MAX_NORM)) {
      g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
          "%s has the value %g, whose size must be from %g to %g", name,
          numbers[c], least, MAX_NORM);
      return FALSE;
    }
  }
  return TRUE;
}

static gboolean
read_norms (const Settings *settings, CfTensorParams *params, GError **error)
{
  guint n_channels = cf_tensor_n_channels (settings->channels);

  return read_numbers (
             &settings->mean, "mean", n_channels, 0, params->mean, error) &&
      read_numbers (
          &settings->std, "std", n_channels, MIN_STD, params->std, error);
}

static gboolean
gst_cf_tensor_check (GstCfFilter *filter, GError **error)
{
  return read_norms (
      &GST_CF_TENSOR (filter)->settings, &(CfTensorParams){ 0 }, error);
}

static gboolean
gst_cf_tensor_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GstCfTensor *self = GST_CF_TENSOR (filter);
  const Settings *settings = &self->settings;
  CfTensorParams params = {
    .width = settings->width,
    .height = settings->height,
    .batch_size = count_items (settings),
    .channels = settings->channels,
    .is_planar = settings->layout == LAYOUT_NCHW,
    .type = settings->type,
    .method = settings->method,
    .pad_color = settings->pad_color & 0xffffff,
  };

  if (!read_norms (settings, &params, error))
    return FALSE;

  self->params = params;
  if (gst_cf_settings_was_set (self, &settings->batch_size))
    self->has_warned = FALSE;
  return TRUE;
}

/* Returns the largest rectangle with the aspect ratio @width : @height that
 * fits in @bounds, centred in them. */
static CfRect
fit_inside (CfRect bounds, double width, double height)
{
  double ratio = MIN (bounds.width / width, bounds.height / height);
  int across = MAX (lrint (width * ratio), 1);
  int down = MAX (lrint (height * ratio), 1);

  return (CfRect){ bounds.x + (bounds.width - across) / 2,
    bounds.y + (bounds.height - down) / 2, across, down };
}

/* Returns the width of a pixel divided by its height. With
 * interlace-mode=alternate, a buffer's rows are twice as far apart as a
 * frame's. */
static double
find_pixel_aspect (const GstVideoInfo *info)
{
  return (info->par_n > 0 ? (double) info->par_n / info->par_d : 1) /
      (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE ? 2 : 1);
}

static void
add_item (GstCfTensor *self, CfRect region, const GstVideoInfo *info)
{
  CfTensorParams *params = &self->params;
  CfTensorItem item = { region, { 0, 0, params->width, params->height } };
  double aspect = find_pixel_aspect (info);

  if (self->settings.fit == FIT_LETTERBOX)
    item.picture =
        fit_inside (item.picture, region.width * aspect, region.height);
  else if (self->settings.fit == FIT_CROP)
    item.crop = fit_inside (region, params->width / aspect, params->height);
  params->items[params->n_items++] = item;
}

static void
add_regions (GstCfTensor *self, GstBuffer *buffer, const GstCfLinks *links)
{
  int count = 0;

  gst_cf_labels_warn (self, self->settings.labels,
      gst_cf_regions_read (buffer, self->settings.labels, self->regions));
  for (guint i = 0; i < self->regions->len; i++) {
    CfRect box = g_array_index (self->regions, GstCfRegion, i).box;

    if (cf_rect_clip (&box, links->in.width, links->in.height) &&
        count++ < self->params.batch_size)
      add_item (self, box, &links->in_info);
  }
  if (count > self->params.batch_size && !self->has_warned) {
    self->has_warned = TRUE;
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("A frame has %d regions and batch-size is %d, so the others are left "
         "out",
            count, self->params.batch_size),
        (NULL));
  }
}

static GstCfAction
gst_cf_tensor_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfTensor *self = GST_CF_TENSOR (filter);
  const GstCfLinks *links = gst_cf_filter_get_links (filter);

  self->params.n_items = 0;
  if (self->settings.regions == REGIONS_FRAME)
    add_item (self, (CfRect){ 0, 0, links->in.width, links->in.height },
        &links->in_info);
  else
    add_regions (self, inbuf, links);
  return GST_CF_ACTION_TRANSFORM;
}

static gboolean
gst_cf_tensor_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  const CfTensorParams *params = &GST_CF_TENSOR (filter)->params;
  CfImage rows = *out;

  rows.plane[0].stride = rows.width = cf_tensor_row_bytes (params);
  rows.height = cf_tensor_rows (params);
  return gst_cf_filter_run (filter, cf_tensor (in, &rows, params), error);
}

static GstCfTransform
map_rect (const CfRect *from, const CfRect *to)
{
  gdouble across = (gdouble) to->width / from->width,
          down = (gdouble) to->height / from->height;

  return (GstCfTransform){ { { across, 0, to->x - across * from->x },
      { 0, down, to->y - down * from->y } } };
}

static GstBuffer *
gst_cf_tensor_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  GstCfTensor *self = GST_CF_TENSOR (filter);
  const CfTensorItem *items = self->params.items;
  GstStructure *fields = gst_custom_meta_get_structure (
      gst_buffer_add_custom_meta (outbuf, TENSOR_META));
  GValue transforms = G_VALUE_INIT;

  g_value_init (&transforms, GST_TYPE_ARRAY);
  for (int i = 0; i < self->params.n_items; i++) {
    GstCfTransform to_frame = map_rect (&items[i].picture, &items[i].crop);

    gst_cf_transform_append (&to_frame, &transforms);
  }
  gst_structure_set (fields, "count", G_TYPE_INT, self->params.n_items, NULL);
  gst_structure_take_value (fields, "transforms", &transforms);

  if (self->settings.regions == REGIONS_FRAME) {
    GstCfTransform to_tensor = map_rect (&items->crop, &items->picture);

    gst_cf_reports_move (outbuf, &to_tensor);
  }
  return outbuf;
}

static void
gst_cf_tensor_finalize (GObject *object)
{
  g_array_unref (GST_CF_TENSOR (object)->regions);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_tensor_init (GstCfTensor *self)
{
  self->regions = g_array_new (FALSE, FALSE, sizeof (GstCfRegion));
}

static GParamSpec *
numbers_param_spec (const char *name, const char *blurb, double initial)
{
  return gst_param_spec_array (name, name, blurb,
      g_param_spec_double (name, NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, initial,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS),
      GST_CF_SETTING_FLAGS);
}

static void
install_settings (GstCfTensorClass *klass)
{
  gst_cf_install_setting (klass, SETTING (width),
      g_param_spec_int ("width", "Width", "The width of each item, in pixels",
          1, CF_MAX_SIDE, 640, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (height),
      g_param_spec_int ("height", "Height",
          "The height of each item, in pixels", 1, CF_MAX_SIDE, 640,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (fit),
      g_param_spec_enum ("fit", "Fit", "How a picture of another shape fits in",
          gst_cf_tensor_fit_get_type (), FIT_LETTERBOX, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (pad_color),
      g_param_spec_uint ("pad-color", "Pad color",
          "What surrounds a letterboxed picture, as ARGB", 0, G_MAXUINT32,
          0xff727272, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (method), gst_cf_resize_param_spec ());
  gst_cf_install_setting (klass, SETTING (channels),
      g_param_spec_enum ("channels", "Channels", "The channels, in their order",
          gst_cf_tensor_channels_get_type (), CF_TENSOR_RGB,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (layout),
      g_param_spec_enum ("layout", "Layout", "The order of the dimensions",
          gst_cf_tensor_layout_get_type (), LAYOUT_NCHW, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (type),
      g_param_spec_enum ("type", "Type", "The data type of the samples",
          gst_cf_tensor_type_get_type (), CF_TENSOR_FLOAT32,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (mean),
      numbers_param_spec ("mean",
          "Floats are (v - mean) / std, with v from 0 to 1. One value, or one "
          "for each channel",
          0));
  gst_cf_install_setting (klass, SETTING (std),
      numbers_param_spec ("std",
          "The divisor in (v - mean) / std. One value, or one for each channel",
          1));
  gst_cf_install_setting (klass, SETTING (regions),
      g_param_spec_enum ("regions", "Regions",
          "The parts of the frame that become the tensor's items",
          gst_cf_tensor_regions_get_type (), REGIONS_FRAME,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (labels), gst_cf_labels_param_spec ());
  gst_cf_install_setting (klass, SETTING (batch_size),
      g_param_spec_int ("batch-size", "Batch size",
          "For regions=roi-meta: the number of items in a tensor; unused items "
          "are zeros",
          1, CF_TENSOR_MAX_ITEMS, 16, GST_CF_CONTROLLABLE));
}

static void
gst_cf_tensor_class_init (GstCfTensorClass *klass)
{
  static const gchar *no_tags[] = { NULL };
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA tensor converter", "Converter/Video/Tensor/Hardware",
      "Resizes, pads and normalises frames or their regions for a neural "
      "network",
      GST_CF_AUTHOR);
  gst_cf_filter_class_set_caps (filter_class,
      GST_CF_VIDEO_AND_RGB10_CAPS "; " GST_CF_BAYER_CAPS,
      GST_CF_TENSOR_CAPS (
          "float32, float16, uint8") ", framerate = " GST_VIDEO_FPS_RANGE);
  gst_meta_register_custom (
      TENSOR_META, no_tags, gst_cf_copy_fields_meta, NULL, NULL);
  install_settings (klass);

  G_OBJECT_CLASS (klass)->finalize = gst_cf_tensor_finalize;
  filter_class->describe_output = gst_cf_tensor_describe_output;
  filter_class->check = gst_cf_tensor_check;
  filter_class->configure = gst_cf_tensor_configure;
  filter_class->prepare = gst_cf_tensor_prepare;
  filter_class->process = gst_cf_tensor_process;
  filter_class->finish = gst_cf_tensor_finish;
}
