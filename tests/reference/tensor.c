/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/tensor.h"

#include "tests/reference/convert.h"

#include <math.h>

/* This allows for single precision and for the reference's 16 bits. It is in
 * 8-bit sample values. */
#define SLACK 0.05

guint8 *
ref_tensor_bytes (const RefPicture *tensor)
{
  gsize size = (gsize) tensor->info.width * tensor->info.height;
  guint8 *bytes = g_malloc (size);

  for (gsize i = 0; i < size; i++)
    bytes[i] = tensor->component[0].samples[i];
  return bytes;
}

static double
half_value (int bits)
{
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent == 31 ? (fraction ? NAN : INFINITY)
      : exponent == 0          ? ldexp (fraction, -24)
                               : ldexp (1024 + fraction, exponent - 25);

  return bits >> 15 ? -size : size;
}

double
ref_tensor_get (CfTensorType type, const guint8 *bytes, gsize index)
{
  switch (type) {
    case CF_TENSOR_UINT8:
      return bytes[index];
    case CF_TENSOR_INT8:
      return (gint8) bytes[index];
    case CF_TENSOR_UINT16:
      return GST_READ_UINT16_LE (bytes + 2 * index);
    case CF_TENSOR_INT16:
      return (gint16) GST_READ_UINT16_LE (bytes + 2 * index);
    case CF_TENSOR_INT32:
      return (gint32) GST_READ_UINT32_LE (bytes + 4 * index);
    case CF_TENSOR_FLOAT16:
      return half_value (GST_READ_UINT16_LE (bytes + 2 * index));
    case CF_TENSOR_FLOAT32:
      return GST_READ_FLOAT_LE (bytes + 4 * index);
    default:
      return GST_READ_DOUBLE_LE (bytes + 8 * index);
  }
}

/* The result has 16 bits per sample. */
static RefPicture *
draw_item (const RefPicture *in, const CfTensorParams *params, int item)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info,
      params->channels == CF_TENSOR_GRAY ? GST_VIDEO_FORMAT_GRAY16_LE
                                         : GST_VIDEO_FORMAT_RGBA64_LE,
      params->width, params->height);

  CfConvertParams conversion = ref_convert_params (&in->info, &info);
  conversion.crop = params->items[item].crop;
  conversion.scale.picture = params->items[item].picture;
  conversion.scale.method = params->method;
  conversion.border_color = 0xff000000 | params->pad_color;
  return ref_convert (in, &info, &conversion, NULL);
}

static gboolean
is_near (const CfTensorParams *params, int c, double share, double actual)
{
  double normalised = (share - params->mean[c]) / params->std[c];

  if (params->type == CF_TENSOR_UINT8)
    return fabs (actual - 255 * share) <= 0.5 + SLACK;
  return fabs (actual - normalised) <= SLACK / 255 / fabs (params->std[c]) +
      (params->type == CF_TENSOR_FLOAT16 ? fabs (normalised) / 2048 : 0);
}

char *
ref_tensor_compare (
    const RefPicture *in, const CfTensorParams *params, const guint8 *bytes)
{
  gsize n_channels = params->channels == CF_TENSOR_GRAY ? 1 : 3,
        area = (gsize) params->width * params->height;

  for (int item = 0; item < params->batch_size; item++) {
    g_autoptr (RefPicture) picture =
        item < params->n_items ? draw_item (in, params, item) : NULL;

    for (gsize i = 0; i < n_channels * area; i++) {
      int c = params->is_planar ? i / area : i % n_channels;
      int pixel = params->is_planar ? i % area : i / n_channels;
      int color = params->channels == CF_TENSOR_BGR ? 2 - c : c;
      double share =
          picture ? picture->component[color].samples[pixel] / 65535.0 : 0;
      double actual =
          ref_tensor_get (params->type, bytes, item * n_channels * area + i);

      if (picture ? !is_near (params, c, share, actual) : actual != 0)
        return g_strdup_printf (
            "item %d, channel %d at (%d, %d) is %g for %g of white", item, c,
            pixel % params->width, pixel / params->width, actual, share);
    }
  }
  return NULL;
}
