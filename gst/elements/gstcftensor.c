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
#include "gst/analysis/gstcfreport.h"
#include "gst/elements/gstcfelements.h"
#include "gst/engine/gstcfformat.h"
#include "kernels/ops/tensor/tensor.h"

#include <math.h>

#define SETTING(field) offsetof (GstCfTensor, settings.field)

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
} Settings;

G_DECLARE_FINAL_TYPE (GstCfTensor, gst_cf_tensor, GST, CF_TENSOR, GstCfFilter)

struct _GstCfTensor {
  GstCfFilter parent;
  Settings settings;

  /* The active settings, and the items of the frame in hand. */
  CfTensorParams params;
  Fit fit;
  Regions regions;
  guint n_means, n_stds;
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
    { CF_TENSOR_UINT8, "Codes from 0 to 255", "uint8" })

GST_CF_DEFINE_ENUM (GstCfTensorRegions, gst_cf_tensor_regions,
    { REGIONS_FRAME, "The whole frame", "frame" },
    { REGIONS_ROI_META, "Each region-of-interest meta", "roi-meta" })

/* A single number stands for all channels. Returns how many there are. */
static guint
take_numbers (const GValue *array, double numbers[3])
{
  guint count = gst_value_array_get_size (array);

  for (guint c = 0; count > 0 && c < 3; c++)
    numbers[c] = g_value_get_double (
        gst_value_array_get_value (array, MIN (c, count - 1)));
  return count;
}

static GstCfPicture
gst_cf_tensor_take_settings (GstCfFilter *filter)
{
  GstCfTensor *self = GST_CF_TENSOR (filter);
  const Settings *settings = &self->settings;
  CfTensorParams *params = &self->params;

  params->width = settings->width;
  params->height = settings->height;
  params->batch_size =
      settings->regions == REGIONS_FRAME ? 1 : settings->batch_size;
  params->channels = settings->channels;
  params->is_planar = settings->layout == LAYOUT_NCHW;
  params->type = settings->type;
  params->method = settings->method;
  params->pad_color = settings->pad_color & 0xffffff;
  self->n_means = take_numbers (&settings->mean, params->mean);
  self->n_stds = take_numbers (&settings->std, params->std);
  self->fit = settings->fit;
  self->regions = settings->regions;
  return GST_CF_PICTURE_LIKE_INPUT;
}

static GstCfTensorInfo
gst_cf_tensor_describe_tensor (GstCfFilter *filter)
{
  const CfTensorParams *params = &GST_CF_TENSOR (filter)->params;
  int channels = cf_tensor_n_channels (params->channels);

  if (params->is_planar)
    return (GstCfTensorInfo){ params->type, 4,
      { params->width, params->height, channels, params->batch_size } };
  return (GstCfTensorInfo){ params->type, 4,
    { channels, params->width, params->height, params->batch_size } };
}

static gboolean
check_numbers (const CfTensorParams *params, const char *name, guint count,
    const double *numbers, double least, GError **error)
{
  guint n_channels = cf_tensor_n_channels (params->channels);

  if (count != 1 && count != n_channels) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "%s has %u values, and needs one, or one for each of %u channels", name,
        count, n_channels);
    return FALSE;
  }
  for (guint c = 0; c < count; c++) {
    if (!(fabs (numbers[c]) >= least && fabs (numbers[c]) <= MAX_NORM)) {
      g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
          "%s has the value %g, whose size must be from %g to %g", name,
          numbers[c], least, MAX_NORM);
      return FALSE;
    }
  }
  return TRUE;
}

/* The largest of the shape of @width by @height, in the middle of @bounds. */
static CfRect
fit_inside (CfRect bounds, int width, int height)
{
  double ratio =
      MIN ((double) bounds.width / width, (double) bounds.height / height);

  width = MAX (lrint (width * ratio), 1);
  height = MAX (lrint (height * ratio), 1);
  return (CfRect){ bounds.x + (bounds.width - width) / 2,
    bounds.y + (bounds.height - height) / 2, width, height };
}

static void
add_item (GstCfTensor *self, CfRect region)
{
  CfTensorParams *params = &self->params;
  CfTensorItem item = { region, { 0, 0, params->width, params->height } };

  if (self->fit == FIT_LETTERBOX)
    item.picture = fit_inside (item.picture, region.width, region.height);
  else if (self->fit == FIT_CROP)
    item.crop = fit_inside (region, params->width, params->height);
  params->items[params->n_items++] = item;
}

static void
find_items (GstCfTensor *self, GstBuffer *buffer, const CfImage *frame)
{
  gpointer state = NULL;
  GstMeta *meta;

  self->params.n_items = 0;
  if (self->regions == REGIONS_FRAME) {
    add_item (self, (CfRect){ 0, 0, frame->width, frame->height });
    return;
  }

  while (self->params.n_items < self->params.batch_size &&
      (meta = gst_buffer_iterate_meta_filtered (
           buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    CfRect region =
        gst_cf_region_meta_rect ((GstVideoRegionOfInterestMeta *) meta);

    if (cf_image_clip_rect (frame, &region))
      add_item (self, region);
  }
}

static GstCfAction
gst_cf_tensor_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfTensor *self = GST_CF_TENSOR (filter);
  const GstCfLinks *links = gst_cf_filter_get_links (filter);
  const CfTensorParams *params = &self->params;
  GstCfTensorInfo wanted = gst_cf_tensor_describe_tensor (filter);

  if (memcmp (&wanted, &links->out_tensor, sizeof wanted) != 0)
    return GST_CF_ACTION_RENEGOTIATE;
  if (!check_numbers (params, "mean", self->n_means, params->mean, 0, error) ||
      !check_numbers (params, "std", self->n_stds, params->std, MIN_STD, error))
    return GST_CF_ACTION_FAIL;

  find_items (self, inbuf, &links->in);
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

  if (self->regions == REGIONS_FRAME) {
    GstCfTransform to_tensor = map_rect (&items->crop, &items->picture);

    gst_cf_reports_move (outbuf, &to_tensor);
  }
  return outbuf;
}

static void
gst_cf_tensor_finalize (GObject *object)
{
  g_value_unset (&GST_CF_TENSOR (object)->settings.mean);
  g_value_unset (&GST_CF_TENSOR (object)->settings.std);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_tensor_init (GstCfTensor *self)
{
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
      g_param_spec_int ("width", "Width", "Of each item", 1, CF_MAX_SIDE, 640,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (height),
      g_param_spec_int ("height", "Height", "Of each item", 1, CF_MAX_SIDE, 640,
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
      g_param_spec_enum ("type", "Type", "Of the samples",
          gst_cf_tensor_type_get_type (), CF_TENSOR_FLOAT32,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (mean),
      numbers_param_spec ("mean",
          "Floats are (v - mean) / std, with v from 0 to 1. One value, or one "
          "for each channel",
          0));
  gst_cf_install_setting (klass, SETTING (std),
      numbers_param_spec ("std", "What floats are divided by, likewise", 1));
  gst_cf_install_setting (klass, SETTING (regions),
      g_param_spec_enum ("regions", "Regions", "What becomes an item",
          gst_cf_tensor_regions_get_type (), REGIONS_FRAME,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (batch_size),
      g_param_spec_int ("batch-size", "Batch size",
          "The items of a tensor of regions; spare ones are zeros", 1,
          CF_TENSOR_MAX_ITEMS, 16, GST_CF_CONTROLLABLE));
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
  gst_cf_filter_class_add_pads (filter_class,
      GST_CF_PADS_BAYER_IN | GST_CF_PADS_RGB10 | GST_CF_PADS_ONLY_TENSORS_OUT);
  gst_meta_register_custom (TENSOR_META, no_tags, NULL, NULL, NULL);
  install_settings (klass);

  G_OBJECT_CLASS (klass)->finalize = gst_cf_tensor_finalize;
  filter_class->take_settings = gst_cf_tensor_take_settings;
  filter_class->describe_tensor = gst_cf_tensor_describe_tensor;
  filter_class->prepare = gst_cf_tensor_prepare;
  filter_class->process = gst_cf_tensor_process;
  filter_class->finish = gst_cf_tensor_finish;
}
