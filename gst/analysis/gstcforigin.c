/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcforigin.h"

static const GstMetaInfo *origin_info;

gboolean
gst_cf_meta_is_origin (const GstMeta *meta)
{
  return meta->info == origin_info;
}

static GstCfTransform
read_transform (GstCustomMeta *meta)
{
  const GValue *array = gst_structure_get_value (
      gst_custom_meta_get_structure (meta), "transform");
  GstCfTransform transform = GST_CF_IDENTITY;

  for (int i = 0; array && i < 6; i++)
    transform.row[i / 3][i % 3] =
        g_value_get_double (gst_value_array_get_value (array, i));
  return transform;
}

void
gst_cf_origin_move (
    GstMeta *meta, const GstCfTransform *step, GstBuffer *outbuf)
{
  GstCfTransform transform = read_transform ((GstCustomMeta *) meta);
  GstCustomMeta *moved =
      gst_buffer_add_custom_meta (outbuf, GST_CUDAFILTERS_ORIGIN_META);
  GValue array = G_VALUE_INIT;

  gst_cf_transform_compose (&transform, step);
  gst_cf_transform_append (&transform, gst_value_array_init (&array, 6));
  gst_structure_take_value (
      gst_custom_meta_get_structure (moved), "transform", &array);
}

static gboolean
transform_meta (GstBuffer *to, GstCustomMeta *meta, GstBuffer *from,
    GQuark type, gpointer data, gpointer unused)
{
  GstCfTransform step;

  if (!gst_cf_transform_from_meta_change (type, data, &step))
    return FALSE;
  gst_cf_origin_move (&meta->meta, &step, to);
  return gst_cf_transform_meta_result (type);
}

void
gst_cf_origin_register_meta (void)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };

  origin_info = gst_meta_register_custom (
      GST_CUDAFILTERS_ORIGIN_META, tags, transform_meta, NULL, NULL);
}
