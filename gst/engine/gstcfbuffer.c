/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfbuffer.h"
#include "gst/engine/gstcfengine.h"
#include "gst/engine/gstcfformat.h"

gboolean
gst_cf_mapping_open (GstCfMapping *mapping, GstBuffer *buffer,
    const GstVideoInfo *info, GstMapFlags flags, GError **error)
{
  if (!gst_video_frame_map (&mapping->frame, info, buffer,
          flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    mapping->frame.buffer = NULL;
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
        "The frame's memory cannot be mapped for %s",
        flags & GST_MAP_WRITE ? "writing" : "reading");
    return FALSE;
  }

  /* A video meta may describe a surface that is larger than the picture. */
  gst_cf_image_init (&mapping->image, info, NULL);
  for (int i = 0; i < mapping->image.format.n_planes; i++)
    mapping->image.plane[i] =
        (CfPlane){ mapping->frame.data[i], mapping->frame.info.stride[i] };
  return TRUE;
}

void
gst_cf_mapping_close (GstCfMapping *mapping)
{
  if (mapping->frame.buffer)
    gst_video_frame_unmap (&mapping->frame);
  if (mapping->whole.memory)
    gst_memory_unmap (mapping->whole.memory, &mapping->whole);
  mapping->frame.buffer = NULL;
  mapping->whole.memory = NULL;
}

static gboolean
check_plane (GstBuffer *buffer, const GstVideoMeta *meta, const CfImage *image,
    int plane, GError **error)
{
  int stride = meta->stride[plane];
  int row_bytes = cf_image_row_bytes (image, plane);
  gsize size = gst_buffer_get_size (buffer), offset = meta->offset[plane], skip;
  guint index, n_memories;

  if (stride < row_bytes) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "Plane %d has a stride of %d bytes, and its rows need %d", plane,
        stride, row_bytes);
    return FALSE;
  }

  gsize needed =
      (gsize) stride * (cf_image_rows (image, plane) - 1) + row_bytes;
  if (offset > size || needed > size - offset ||
      !gst_buffer_find_memory (
          buffer, offset, needed, &index, &n_memories, &skip) ||
      n_memories != 1) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The buffer is too small: it has %" G_GSIZE_FORMAT " bytes, and plane "
        "%d needs %" G_GSIZE_FORMAT " in one piece from byte %" G_GSIZE_FORMAT,
        size, plane, needed, offset);
    return FALSE;
  }
  return TRUE;
}

gboolean
gst_cf_buffer_check (
    GstBuffer *buffer, const GstVideoInfo *info, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  CfImage image;

  if (gst_cf_video_info_is_tensor (info) &&
      (meta || gst_buffer_get_size (buffer) != info->size)) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The buffer has %" G_GSIZE_FORMAT " bytes%s, and the caps say a dense "
        "tensor of %" G_GSIZE_FORMAT,
        gst_buffer_get_size (buffer), meta ? " with a video meta" : "",
        info->size);
    return FALSE;
  }

  if (!meta) {
    if (gst_buffer_get_size (buffer) >= info->size)
      return TRUE;
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The buffer is too small: it has %" G_GSIZE_FORMAT " bytes, and a "
        "%dx%d %s frame without a video meta needs %" G_GSIZE_FORMAT,
        gst_buffer_get_size (buffer), info->width, info->height,
        info->finfo->name, info->size);
    return FALSE;
  }

  if (meta->format != info->finfo->format ||
      meta->n_planes != info->finfo->n_planes ||
      meta->width < (guint) info->width ||
      meta->height < (guint) info->height) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "The buffer's video meta says %ux%u %s, and the caps say %dx%d %s",
        meta->width, meta->height, gst_video_format_to_string (meta->format),
        info->width, info->height, info->finfo->name);
    return FALSE;
  }

  gst_cf_image_init (&image, info, NULL);
  for (int i = 0; i < image.format.n_planes; i++) {
    if (!check_plane (buffer, meta, &image, i, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cf_buffer_has_default_planes (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  for (guint i = 0; meta && i < meta->n_planes; i++) {
    if (meta->offset[i] != info->offset[i] ||
        meta->stride[i] != info->stride[i])
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cf_buffer_has_default_layout (GstBuffer *buffer, const GstVideoInfo *info)
{
  return gst_cf_buffer_has_default_planes (buffer, info) &&
      (gst_buffer_get_size (buffer) == info->size ||
          !gst_buffer_get_video_meta (buffer));
}

void
gst_cf_buffer_add_default_layout (GstBuffer *buffer, const GstVideoInfo *info)
{
  if (!gst_cf_video_info_is_tensor (info))
    gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
        info->finfo->format, info->width, info->height, info->finfo->n_planes,
        (gsize *) info->offset, (gint *) info->stride);
}

GstBuffer *
gst_cf_buffer_find_bayer_stride (GstBuffer *buffer, const GstVideoInfo *info)
{
  if (!gst_cf_format_is_bayer (info->finfo) ||
      gst_buffer_get_video_meta (buffer))
    return buffer;

  gsize size = gst_buffer_get_size (buffer);
  if (size <= info->size || size % info->height != 0 || size >= 2 * info->size)
    return buffer;

  GstVideoInfo padded = *info;
  padded.stride[0] = size / info->height;
  buffer = gst_cf_buffer_make_writable (buffer);
  gst_cf_buffer_add_default_layout (buffer, &padded);
  return buffer;
}

/* A pool discards a buffer whose memory is still shared when it returns. So a
 * copy keeps its parent alive, and must release the memory before it releases
 * the parent. GStreamer 1.22.0 does that in the wrong order. */
static gboolean
drop_memory_first (GstMiniObject *object)
{
  GstBuffer *copy = GST_BUFFER (gst_mini_object_ref (object));

  gst_buffer_remove_all_memory (copy);
  object->dispose = NULL;
  gst_buffer_unref (copy);
  return FALSE;
}

void
gst_cf_buffer_keep_out_of_pool (GstBuffer *sharer, GstBuffer *original)
{
  if (original->pool)
    gst_buffer_add_parent_buffer_meta (sharer, original);
  GST_MINI_OBJECT (sharer)->dispose = drop_memory_first;
}

GstBuffer *
gst_cf_buffer_make_writable (GstBuffer *buffer)
{
  if (gst_buffer_is_writable (buffer))
    return buffer;

  GstBuffer *copy = gst_buffer_copy (buffer);
  gst_cf_buffer_keep_out_of_pool (copy, buffer);
  gst_buffer_unref (buffer);
  return copy;
}

gboolean
gst_cf_caps_name_feature (const GstCaps *caps, const char *feature)
{
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GstCapsFeatures *features = gst_caps_get_features (caps, i);

    if (!gst_caps_features_is_any (features) &&
        gst_caps_features_contains (features, feature))
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_cf_caps_have_cuda_memory (const GstCaps *caps)
{
  return gst_cf_caps_name_feature (caps, GST_CF_CUDA_MEMORY_FEATURE);
}

GstCaps *
gst_cf_caps_drop_cuda_memory (GstCaps *caps)
{
  caps = gst_caps_make_writable (caps);
  for (int i = gst_caps_get_size (caps) - 1; i >= 0; i--) {
    if (gst_caps_features_contains (
            gst_caps_get_features (caps, i), GST_CF_CUDA_MEMORY_FEATURE))
      gst_caps_remove_structure (caps, i);
  }
  return caps;
}
