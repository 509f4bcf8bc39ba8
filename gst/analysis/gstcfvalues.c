/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfvalues.h"

#include "gst/analysis/gstcffields.h"
#include "kernels/pixel/color.h"

#define VALUES_META "GstCfMeasuredValuesMeta"
#define LEGEND_META "GstCfLegendMeta"

void
gst_cf_values_register_metas (void)
{
  gst_cf_register_fields_meta (VALUES_META);
  gst_cf_register_fields_meta (LEGEND_META);
}

static GstStructure *
empty_fields (GstBuffer *buffer, const char *name)
{
  GstStructure *fields = gst_cf_buffer_ensure_fields (buffer, name);

  gst_structure_remove_all_fields (fields);
  return fields;
}

void
gst_cf_measured_values_attach (GstBuffer *buffer, const CfImage *image)
{
  gst_structure_set (empty_fields (buffer, VALUES_META), "black", G_TYPE_INT,
      cf_image_black (image), "white", G_TYPE_INT, cf_image_white (image),
      NULL);
}

void
gst_cf_measured_values_outdate (
    GstBuffer *buffer, GstElement *element, gboolean is_other_quantity)
{
  GstStructure *fields = gst_cf_buffer_find_fields (buffer, VALUES_META);

  if (fields) {
    g_autofree char *name = gst_element_get_name (element);

    gst_structure_set (fields, "changed-by", G_TYPE_STRING, name, NULL);
    if (is_other_quantity)
      gst_cf_legend_withhold (buffer);
  }
}

gboolean
gst_cf_measured_values_read (GstBuffer *buffer, GstCfMeasuredValues *values)
{
  const GstStructure *fields = gst_cf_buffer_find_fields (buffer, VALUES_META);

  if (!fields)
    return FALSE;
  values->changed_by = gst_structure_get_string (fields, "changed-by");
  return gst_structure_get (fields, "black", G_TYPE_INT, &values->black,
      "white", G_TYPE_INT, &values->white, NULL);
}

void
gst_cf_legend_attach (GstBuffer *buffer, const GstCfLegend *legend)
{
  const GstStructure *old = gst_cf_buffer_find_fields (buffer, LEGEND_META);

  if (old && gst_structure_has_field (old, "is-withheld"))
    return;
  gst_structure_set (empty_fields (buffer, LEGEND_META), "palette", G_TYPE_INT,
      legend->palette, "low", G_TYPE_DOUBLE, legend->low, "high", G_TYPE_DOUBLE,
      legend->high, "black", G_TYPE_INT, legend->black, "white", G_TYPE_INT,
      legend->white, NULL);
}

void
gst_cf_legend_withhold (GstBuffer *buffer)
{
  gst_structure_set (empty_fields (buffer, LEGEND_META), "is-withheld",
      G_TYPE_BOOLEAN, TRUE, NULL);
}

void
gst_cf_legend_allow (GstBuffer *buffer)
{
  GstStructure *fields = gst_cf_buffer_find_fields (buffer, LEGEND_META);

  if (fields)
    gst_structure_remove_field (fields, "is-withheld");
}

gboolean
gst_cf_legend_read (GstBuffer *buffer, GstCfLegend *legend)
{
  const GstStructure *fields = gst_cf_buffer_find_fields (buffer, LEGEND_META);

  return fields &&
      gst_structure_get (fields, "palette", G_TYPE_INT, &legend->palette, "low",
          G_TYPE_DOUBLE, &legend->low, "high", G_TYPE_DOUBLE, &legend->high,
          "black", G_TYPE_INT, &legend->black, "white", G_TYPE_INT,
          &legend->white, NULL);
}
