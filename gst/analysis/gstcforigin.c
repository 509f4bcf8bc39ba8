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

static const GValue *
find_warps (GstMeta *meta)
{
  return gst_structure_get_value (
      gst_custom_meta_get_structure ((GstCustomMeta *) meta), "warps");
}

static GstStructure *
add_meta (GstBuffer *buffer)
{
  return gst_custom_meta_get_structure (
      gst_buffer_add_custom_meta (buffer, GST_CUDAFILTERS_ORIGIN_META));
}

static GstStructure *
describe_warp (const CfWarpMap *map)
{
  static const char *const lenses[] = { [CF_LENS_PINHOLE] = "pinhole",
    [CF_LENS_RATIONAL] = "rational_polynomial",
    [CF_LENS_EQUIDISTANT] = "equidistant" };
  GstStructure *fields =
      gst_structure_new ("warp", "lens", G_TYPE_STRING, lenses[map->lens.model],
          "max-angle", G_TYPE_DOUBLE, map->lens.max_angle, NULL);

  gst_cf_fields_set_numbers (fields, "to-ray", &map->to_ray, 9);
  gst_cf_fields_set_numbers (
      fields, "coefficients", map->lens.k, CF_LENS_COEFFICIENTS);
  gst_cf_fields_set_numbers (fields, "to-input", &map->to_input, 6);
  return fields;
}

/* Copies the meta's list of warps to @outbuf, and adds @map unless it is NULL.
 */
static void
copy_warps (GstMeta *meta, const CfWarpMap *map, GstBuffer *outbuf)
{
  GValue warps = G_VALUE_INIT, last = G_VALUE_INIT;

  g_value_init (&warps, GST_TYPE_ARRAY);
  if (find_warps (meta))
    g_value_copy (find_warps (meta), &warps);
  if (map) {
    g_value_take_boxed (
        g_value_init (&last, GST_TYPE_STRUCTURE), describe_warp (map));
    gst_value_array_append_and_take_value (&warps, &last);
  }
  gst_structure_take_value (add_meta (outbuf), "warps", &warps);
}

void
gst_cf_origin_move (
    GstMeta *meta, const GstCfTransform *step, GstBuffer *outbuf)
{
  GstCfTransform transform = read_transform ((GstCustomMeta *) meta);
  CfWarpMap map = { CF_HOMOGRAPHY_IDENTITY,
    .to_input = CF_HOMOGRAPHY_IDENTITY };

  if (find_warps (meta)) {
    map = gst_cf_transform_then_warp (step, map);
    copy_warps (meta, &map, outbuf);
    return;
  }
  gst_cf_transform_compose (&transform, step);
  gst_cf_fields_set_numbers (add_meta (outbuf), "transform", &transform, 6);
}

void
gst_cf_origin_warp (GstMeta *meta, const CfWarpMap *map, GstBuffer *outbuf)
{
  GstCfTransform before = read_transform ((GstCustomMeta *) meta), step;
  CfWarpMap whole = gst_cf_transform_then_warp (&before, *map);

  if (gst_cf_transform_from_warp (map, &step))
    gst_cf_origin_move (meta, &step, outbuf);
  else
    copy_warps (meta, &whole, outbuf);
}

static gboolean
transform_meta (GstBuffer *to, GstCustomMeta *meta, GstBuffer *from,
    GQuark type, gpointer data, gpointer unused)
{
  GstCfTransform step;

  if (!gst_cf_transform_from_meta_change (type, data, &step))
    return FALSE;
  if (GST_META_TRANSFORM_IS_COPY (type) && find_warps (&meta->meta))
    copy_warps (&meta->meta, NULL, to);
  else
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
