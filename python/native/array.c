/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/array.h"

static gboolean
describe_video (Array *array, const GstCaps *caps)
{
  if (!gst_video_info_from_caps (&array->video, caps))
    return FALSE;

  const GstVideoFormatInfo *format = array->video.finfo;
  guint bits = format->depth[0];
  if (!(GST_VIDEO_FORMAT_INFO_IS_RGB (format) ||
          GST_VIDEO_FORMAT_INFO_IS_GRAY (format)) ||
      format->n_planes != 1 ||
      !(bits == 8 || (bits == 16 && GST_VIDEO_FORMAT_INFO_IS_LE (format))))
    return FALSE;

  array->is_video = TRUE;
  array->type = (DlpackType){ DLPACK_UINT, bits, 1 };
  array->n_dimensions = 3;
  array->shape[0] = array->rows = GST_VIDEO_INFO_FIELD_HEIGHT (&array->video);
  array->shape[1] = array->video.width;
  array->shape[2] = format->pixel_stride[0] / (bits / 8);
  array->row_bytes = (gsize) array->video.width * format->pixel_stride[0];
  return TRUE;
}

static gboolean
read_tensor_type (const char *name, DlpackType *type)
{
  static const struct {
    const char *name;
    guint8 code, bits;
  } types[] = { { "int8", DLPACK_INT, 8 }, { "int16", DLPACK_INT, 16 },
    { "int32", DLPACK_INT, 32 }, { "int64", DLPACK_INT, 64 },
    { "uint8", DLPACK_UINT, 8 }, { "uint16", DLPACK_UINT, 16 },
    { "uint32", DLPACK_UINT, 32 }, { "uint64", DLPACK_UINT, 64 },
    { "float16", DLPACK_FLOAT, 16 }, { "float32", DLPACK_FLOAT, 32 },
    { "float64", DLPACK_FLOAT, 64 } };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++) {
    if (g_strcmp0 (name, types[i].name) == 0) {
      *type = (DlpackType){ types[i].code, types[i].bits, 1 };
      return TRUE;
    }
  }
  return FALSE;
}

/* Caps with several tensors list several types, and so are refused here. */
static gboolean
describe_tensor (Array *array, const GstStructure *fields)
{
  const char *dimensions = gst_structure_get_string (fields, "dimensions");

  if (!dimensions ||
      !read_tensor_type (
          gst_structure_get_string (fields, "types"), &array->type))
    return FALSE;

  g_auto (GStrv) lengths = g_strsplit (dimensions, ":", -1);
  int count = g_strv_length (lengths);

  /* NNStreamer may fill the unused dimensions with zeros. */
  while (count > 0 && g_str_equal (g_strstrip (lengths[count - 1]), "0"))
    count--;
  if (count == 0 || count > ARRAY_MAX_DIMENSIONS)
    return FALSE;

  array->n_dimensions = count;
  array->rows = 1;
  array->row_bytes = array->type.bits / 8;
  for (int i = 0; i < count; i++) {
    guint64 length;

    if (!g_ascii_string_to_unsigned (
            g_strstrip (lengths[i]), 10, 1, G_MAXINT, &length, NULL) ||
        !g_size_checked_mul (&array->row_bytes, array->row_bytes, length))
      return FALSE;
    array->shape[count - 1 - i] = length;
  }
  return TRUE;
}

gboolean
array_from_caps (Array *array, const GstCaps *caps, GError **error)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);

  *array = (Array){ 0 };
  if ((gst_structure_has_name (fields, "video/x-raw") &&
          describe_video (array, caps)) ||
      (gst_structure_has_name (fields, "other/tensors") &&
          describe_tensor (array, fields)))
    return TRUE;

  g_autofree char *text = gst_caps_to_string (caps);
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "Only packed RGB, gray and single tensors are arrays, and this frame is "
      "%s",
      text);
  return FALSE;
}

gboolean
array_is_dense (const Array *array, gsize pitch)
{
  return array->rows == 1 || pitch == array->row_bytes;
}

gboolean
array_is_like (const Array *array, const Array *other)
{
  return array->is_video == other->is_video &&
      memcmp (&array->type, &other->type, sizeof array->type) == 0 &&
      memcmp (array->shape, other->shape, sizeof array->shape) == 0;
}

void
array_join (Array *array, int count)
{
  if (array->is_video) {
    memmove (array->shape + 1, array->shape, 3 * sizeof *array->shape);
    array->shape[0] = 1;
    array->n_dimensions++;
  }
  array->shape[0] *= count;
}

/* gst_video_frame_map() only asserts these conditions, so they are checked here
 * first. */
static gboolean
holds_array (const Array *array, GstBuffer *buffer)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoInfo *info = &array->video;
  gsize size = gst_buffer_get_size (buffer);

  if (!array->is_video)
    return size >= array->row_bytes;
  if (!meta)
    return size >= info->size;
  return meta->format == info->finfo->format &&
      meta->width >= (guint) info->width && meta->height >= array->rows &&
      meta->stride[0] > 0 && meta->stride[0] % (array->type.bits / 8) == 0 &&
      size >=
      meta->offset[0] + (array->rows - 1) * meta->stride[0] + array->row_bytes;
}

gboolean
array_map (const Array *array, GstBuffer *buffer, GstMapFlags flags,
    ArrayMapping *mapping, GError **error)
{
  if (!holds_array (array, buffer)) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The buffer, of %zu bytes, does not hold what its caps describe",
        gst_buffer_get_size (buffer));
    return FALSE;
  }

  if (array->is_video &&
      gst_video_frame_map (&mapping->frame, &array->video, buffer, flags)) {
    mapping->data = GST_VIDEO_FRAME_PLANE_DATA (&mapping->frame, 0);
    mapping->pitch = GST_VIDEO_FRAME_PLANE_STRIDE (&mapping->frame, 0);
  } else if (!array->is_video &&
      gst_buffer_map (buffer, &mapping->whole, flags)) {
    mapping->buffer = gst_buffer_ref (buffer);
    mapping->data = mapping->whole.data;
    mapping->pitch = array->row_bytes;
  } else {
    *mapping = (ArrayMapping){ 0 };
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "The frame cannot be mapped; GST_DEBUG=2 logs the cause");
    return FALSE;
  }
  return TRUE;
}

void
array_unmap (ArrayMapping *mapping)
{
  if (mapping->buffer) {
    gst_buffer_unmap (mapping->buffer, &mapping->whole);
    gst_buffer_unref (mapping->buffer);
  } else if (mapping->frame.buffer) {
    gst_video_frame_unmap (&mapping->frame);
  }
  *mapping = (ArrayMapping){ 0 };
}
