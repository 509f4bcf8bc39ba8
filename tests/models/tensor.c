/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tests hold a tensor as a gray picture with one row of bytes. */
#include "tests/reference/tensor.h"
#include "tests/reference/tensorstats.h"
#include "tests/support/model.h"

#include <math.h>

#define FITS "letterbox stretch crop"
#define CHANNELS "rgb bgr gray"
#define LAYOUTS "nchw nhwc"
#define TYPES "float32 float16 uint8"

/* These are indices into FITS. */
enum {
  LETTERBOX,
  STRETCH,
  CROP,
};

/* Only an array of one value is modelled. */
static double
read_array (const char *element, const char *name, double fallback)
{
  const char *text = model_text (element, name);

  return text ? g_ascii_strtod (text + strlen ("<"), NULL) : fallback;
}

/* Reads all parameters except the items. */
static CfTensorParams
read_params (const char *element)
{
  static const CfTensorType types[] = { CF_TENSOR_FLOAT32, CF_TENSOR_FLOAT16,
    CF_TENSOR_UINT8 };
  double mean = read_array (element, "mean", 0);
  double std = read_array (element, "std", 1);

  return (CfTensorParams){
    .width = model_number (element, "width", 640),
    .height = model_number (element, "height", 640),
    .batch_size = model_choice (element, "regions", "frame roi-meta")
        ? model_number (element, "batch-size", 16)
        : 1,
    .channels = model_choice (element, "channels", CHANNELS),
    .is_planar = !model_choice (element, "layout", LAYOUTS),
    .type = types[model_choice (element, "type", TYPES)],
    .method = model_choice (element, "method", MODEL_SCALE_METHODS),
    .pad_color =
        (guint32) model_number (element, "pad-color", 0x727272) & 0xffffff,
    .mean = { mean, mean, mean },
    .std = { std, std, std },
  };
}

/* Shrinks one side of @rect about its middle, to the proportions of @shape. */
static void
shrink_to_shape (CfRect *rect, double width, double height)
{
  double across = rect->width / width;
  double down = rect->height / height;
  int *start = across > down ? &rect->x : &rect->y;
  int *length = across > down ? &rect->width : &rect->height;
  int shrunk =
      MAX (nearbyint (across > down ? width * down : height * across), 1);

  *start += (*length - shrunk) / 2;
  *length = shrunk;
}

static char *
judge (const char *element, const ModelFrame *frame, const RefPicture *out)
{
  const GstVideoInfo *info = &frame->in->info;
  CfTensorParams params = read_params (element);
  CfTensorItem *item = &params.items[params.n_items++];
  int fit = model_choice (element, "fit", FITS);
  double aspect = (double) info->par_n / info->par_d;

  item->crop = model_choice (element, "regions", "frame roi-meta")
      ? *frame->region
      : (CfRect){ 0, 0, info->width, info->height };
  item->picture = (CfRect){ 0, 0, params.width, params.height };
  if (fit == LETTERBOX)
    shrink_to_shape (
        &item->picture, item->crop.width * aspect, item->crop.height);
  else if (fit == CROP)
    shrink_to_shape (&item->crop, params.width / aspect, params.height);

  if (out->info.width !=
      cf_tensor_row_bytes (&params) * cf_tensor_rows (&params))
    return g_strdup_printf ("the tensor has %d bytes", out->info.width);

  guint8 *bytes = ref_tensor_bytes (out);
  char *wrong = ref_tensor_compare (frame->in, &params, bytes);
  g_free (bytes);
  return wrong;
}

GstStructure *
model_minmax_tensor (const char *maker, const RefPicture *tensor)
{
  CfTensorParams params = read_params (maker);
  int n_samples = tensor->info.width / cf_tensor_sample_size (params.type);
  int width =
      params.is_planar ? params.width : cf_tensor_n_channels (params.channels);
  guint8 *bytes = ref_tensor_bytes (tensor), *inside = g_malloc (n_samples);
  CfTensorStats stats = ref_tensorstats (
      params.type, bytes, width, n_samples, memset (inside, 1, n_samples));

  g_free (inside);
  g_free (bytes);
  return gst_structure_new ("cudaminmax", "width", G_TYPE_INT, width, "height",
      G_TYPE_INT, n_samples / width, "nan-count", G_TYPE_INT, 0, "min-x",
      G_TYPE_INT, stats.min_x, "min-y", G_TYPE_INT, stats.min_y, "max-x",
      G_TYPE_INT, stats.max_x, "max-y", G_TYPE_INT, stats.max_y, "mean",
      G_TYPE_DOUBLE, stats.mean, "stddev", G_TYPE_DOUBLE, stats.stddev,
      "min-value", G_TYPE_DOUBLE, stats.min, "max-value", G_TYPE_DOUBLE,
      stats.max, NULL);
}

static void
make_up (Draft *draft)
{
  GRand *random = draft->random;
  /* If the input is unknown, the tensor must be large enough to show a wrong
   * input pixel. */
  int least = draft->info.finfo ? 1 : 32;

  draft_set (draft, "width=%d", random_int (random, least, 48));
  draft_set (draft, "height=%d", random_int (random, least, 48));
  draft_choose (draft, "fit", draft->info.finfo ? FITS : "letterbox stretch");
  draft_choose (draft, "method", MODEL_SCALE_METHODS);
  draft_choose (draft, "channels", CHANNELS);
  draft_choose (draft, "layout", LAYOUTS);
  draft_choose (draft, "type", TYPES);
  if (draft->with_options) {
    draft_set (
        draft, "mean=<0.5> std=<0.25> pad-color=0x%08x", g_rand_int (random));
    if (draft->region_is_intact)
      draft_set (draft, "regions=roi-meta batch-size=2");
  }
  draft->is_tensor = TRUE;
}

const Model model_tensor = { "cudatensor", .make_up = make_up, .judge = judge };
