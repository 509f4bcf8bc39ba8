/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfrange.h"
#include "kernels/pixel/color.h"

#define CODES_META "GstCfMeasuredCodesMeta"
#define LEGEND_META "GstCfLegendMeta"

void
gst_cf_range_register_metas (void)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };

  gst_meta_register_custom (GST_CF_MINMAX_META, tags, NULL, NULL, NULL);
  gst_meta_register_custom (CODES_META, tags, NULL, NULL, NULL);
  gst_meta_register_custom (LEGEND_META, tags, NULL, NULL, NULL);
}

static GstStructure *
find_fields (GstBuffer *buffer, const char *name)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, name);

  return meta ? gst_custom_meta_get_structure (meta) : NULL;
}

static GstStructure *
empty_fields (GstBuffer *buffer, const char *name)
{
  GstStructure *fields = find_fields (buffer, name);

  if (!fields)
    return gst_custom_meta_get_structure (
        gst_buffer_add_custom_meta (buffer, name));
  gst_structure_remove_all_fields (fields);
  return fields;
}

void
gst_cf_range_attach (GstBuffer *buffer, const CfImage *image)
{
  gst_structure_set (empty_fields (buffer, CODES_META), "black", G_TYPE_INT,
      cf_image_black (image), "white", G_TYPE_INT, cf_image_white (image),
      NULL);
}

void
gst_cf_range_outdate (GstBuffer *buffer, GstElement *element)
{
  GstStructure *codes = find_fields (buffer, CODES_META);

  if (codes) {
    g_autofree char *name = gst_element_get_name (element);

    gst_structure_set (codes, "changed-by", G_TYPE_STRING, name, NULL);
  }
}

gboolean
gst_cf_range_read (GstBuffer *buffer, const CfImage *frame, GstCfRange *range)
{
  const GstStructure *results = find_fields (buffer, GST_CF_MINMAX_META);
  const GstStructure *codes = find_fields (buffer, CODES_META);
  gint low, high, depth, black, white;

  if (!results ||
      !gst_structure_get (results, "low", G_TYPE_INT, &low, "high", G_TYPE_INT,
          &high, "depth", G_TYPE_INT, &depth, NULL))
    return FALSE;

  /* Results that an application attached are in the frame's own range. */
  if (!codes ||
      !gst_structure_get (codes, "black", G_TYPE_INT, &black, "white",
          G_TYPE_INT, &white, NULL)) {
    CfImage image = *frame;

    image.format.depth = CLAMP (depth, 1, 16);
    /* No shallower format has a limited range. */
    image.limited_range = frame->limited_range && image.format.depth >= 8;
    black = cf_image_black (&image);
    white = cf_image_white (&image);
  }

  range->low = (gdouble) (low - black) / (white - black);
  range->high = (gdouble) (high - black) / (white - black);
  range->changed_by =
      codes ? gst_structure_get_string (codes, "changed-by") : NULL;
  return TRUE;
}

void
gst_cf_legend_attach (GstBuffer *buffer, const GstCfLegend *legend)
{
  gst_structure_set (empty_fields (buffer, LEGEND_META), "palette", G_TYPE_INT,
      legend->palette, "low", G_TYPE_DOUBLE, legend->low, "high", G_TYPE_DOUBLE,
      legend->high, "black", G_TYPE_INT, legend->black, "white", G_TYPE_INT,
      legend->white, NULL);
}

gboolean
gst_cf_legend_read (GstBuffer *buffer, GstCfLegend *legend)
{
  const GstStructure *fields = find_fields (buffer, LEGEND_META);

  return fields &&
      gst_structure_get (fields, "palette", G_TYPE_INT, &legend->palette, "low",
          G_TYPE_DOUBLE, &legend->low, "high", G_TYPE_DOUBLE, &legend->high,
          "black", G_TYPE_INT, &legend->black, "white", G_TYPE_INT,
          &legend->white, NULL);
}
