/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcftransform.h"

GstCfPoint
gst_cf_transform_point (const GstCfTransform *transform, GstCfPoint point)
{
  const gdouble *x = transform->row[0], *y = transform->row[1];

  return (GstCfPoint){ x[0] * point.x + x[1] * point.y + x[2],
    y[0] * point.x + y[1] * point.y + y[2] };
}

void
gst_cf_transform_append (const GstCfTransform *transform, GValue *array)
{
  GValue number = G_VALUE_INIT;

  g_value_init (&number, G_TYPE_DOUBLE);
  for (int i = 0; i < 6; i++) {
    g_value_set_double (&number, transform->row[i / 3][i % 3]);
    gst_value_array_append_value (array, &number);
  }
}

void
gst_cf_transform_compose (GstCfTransform *transform, const GstCfTransform *step)
{
  GstCfTransform before = *transform;

  for (int i = 0; i < 6; i++) {
    const gdouble *row = step->row[i / 3];

    transform->row[i / 3][i % 3] = row[0] * before.row[0][i % 3] +
        row[1] * before.row[1][i % 3] + (i % 3 == 2 ? row[2] : 0);
  }
}

gboolean
gst_cf_transform_from_meta_change (
    GQuark type, gpointer data, GstCfTransform *step)
{
  *step = GST_CF_IDENTITY;
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type)) {
    const GstVideoMetaTransform *scale = data;

    step->row[0][0] = (gdouble) scale->out_info->width / scale->in_info->width;
    step->row[1][1] =
        (gdouble) scale->out_info->height / scale->in_info->height;
    return TRUE;
  }
#if GST_CHECK_VERSION(1, 28, 0)
  if (GST_VIDEO_META_TRANSFORM_IS_MATRIX (type)) {
    const GstVideoMetaTransformMatrix *move = data;
    const GstVideoRectangle *from = &move->in_rectangle,
                            *to = &move->out_rectangle;

    for (int i = 0; i < 2; i++) {
      const gfloat *row = move->matrix[i];

      step->row[i][0] = row[0];
      step->row[i][1] = row[1];
      step->row[i][2] =
          row[2] - row[0] * from->x - row[1] * from->y + (i ? to->y : to->x);
    }
    return TRUE;
  }
#endif
  return GST_META_TRANSFORM_IS_COPY (type);
}

gboolean
gst_cf_transform_meta_result (GQuark type)
{
  return GST_CHECK_VERSION (1, 22, 0) ||
      !GST_VIDEO_META_TRANSFORM_IS_SCALE (type);
}
