/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcftensorinfo.h"

#define MAX_BYTES (1 << 30)

/* The names are in the order of CfTensorType. */
static const char *const type_names[CF_N_TENSOR_TYPES] = { "uint8", "int8",
  "uint16", "int16", "int32", "float16", "float32", "float64" };

const char *
gst_cf_tensor_type_name (CfTensorType type)
{
  return type_names[type];
}

gboolean
gst_cf_structure_is_tensor (const GstStructure *structure)
{
  return gst_structure_has_name (structure, "other/tensors");
}

/* Older versions of NNStreamer fill the unused dimensions with zeros. */
static gboolean
parse_dimensions (GstCfTensorInfo *tensor, const char *text)
{
  g_auto (GStrv) numbers = g_strsplit (text, ":", -1);
  guint count = g_strv_length (numbers);

  while (count > 0 && g_str_equal (g_strstrip (numbers[count - 1]), "0"))
    count--;
  if (count == 0 || count > GST_CF_TENSOR_MAX_RANK)
    return FALSE;

  for (guint i = 0; i < count; i++) {
    guint64 length;

    if (!g_ascii_string_to_unsigned (
            g_strstrip (numbers[i]), 10, 1, G_MAXINT, &length, NULL))
      return FALSE;
    tensor->dimensions[tensor->rank++] = length;
  }
  return TRUE;
}

static gdouble
count_samples (const GstCfTensorInfo *tensor)
{
  gdouble count = 1;

  for (int i = 0; i < tensor->rank; i++)
    count *= tensor->dimensions[i];
  return count;
}

gboolean
gst_cf_tensor_info_from_caps (
    GstCfTensorInfo *tensor, const GstCaps *caps, GError **error)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  const char *type = gst_structure_get_string (structure, "types");
  const char *dimensions = gst_structure_get_string (structure, "dimensions");

  *tensor = (GstCfTensorInfo){ 0 };
  while (tensor->type < CF_N_TENSOR_TYPES &&
      g_strcmp0 (type, type_names[tensor->type]) != 0)
    tensor->type++;

  if (tensor->type == CF_N_TENSOR_TYPES || !dimensions ||
      !parse_dimensions (tensor, dimensions)) {
    g_autofree char *text = gst_caps_to_string (caps);

    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "These caps lack a tensor's type, or dimensions such as the string "
        "640:480: %s",
        text);
    return FALSE;
  }

  gdouble count = count_samples (tensor);
  if (count <= CF_MAX_PIXELS &&
      count * cf_tensor_sample_size (tensor->type) <= MAX_BYTES)
    return TRUE;
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "A %s tensor of %s is too large: the limits are 2^28 samples and 1 GiB",
      type, dimensions);
  return FALSE;
}

GstStructure *
gst_cf_tensor_info_to_structure (const GstCfTensorInfo *tensor)
{
  g_autoptr (GString) dimensions = g_string_new (NULL);

  for (int i = 0; i < tensor->rank; i++)
    g_string_append_printf (
        dimensions, "%s%d", i ? ":" : "", tensor->dimensions[i]);
  return gst_structure_new ("other/tensors", "format", G_TYPE_STRING, "static",
      "num_tensors", G_TYPE_INT, 1, "types", G_TYPE_STRING,
      type_names[tensor->type], "dimensions", G_TYPE_STRING, dimensions->str,
      NULL);
}

CfRect
gst_cf_tensor_info_get_bounds (const GstCfTensorInfo *tensor)
{
  int width = tensor->dimensions[0];

  return (CfRect){ 0, 0, width, count_samples (tensor) / width };
}

static gpointer
describe_bytes (gpointer unused)
{
  static GstVideoFormatInfo bytes;

  bytes = *gst_video_format_get_info (GST_VIDEO_FORMAT_GRAY8);
  bytes.name = "tensor";
  return &bytes;
}

static const GstVideoFormatInfo *
get_format (void)
{
  static GOnce format = G_ONCE_INIT;

  return g_once (&format, describe_bytes, NULL);
}

void
gst_cf_tensor_info_to_frame (const GstCfTensorInfo *tensor, GstVideoInfo *frame)
{
  gst_video_info_set_format (frame, GST_VIDEO_FORMAT_GRAY8, 1, 1);
  frame->finfo = get_format ();
  frame->size = frame->stride[0] = frame->width =
      count_samples (tensor) * cf_tensor_sample_size (tensor->type);
}

gboolean
gst_cf_video_info_is_tensor (const GstVideoInfo *frame)
{
  return frame->finfo == get_format ();
}
