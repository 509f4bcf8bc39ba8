/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfreport.h"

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

static void
clear_alarm (gpointer data)
{
  GstCfRaisedAlarm *alarm = data;

  g_free (alarm->name);
  g_free (alarm->zone);
}

GstCfReport *
gst_cf_report_new (
    const char *meta_name, GstStructure *results, GPtrArray *zones)
{
  static gint n_made;
  GstCfReport *report = g_atomic_rc_box_new0 (GstCfReport);

  *report = (GstCfReport){
    .meta_name = meta_name,
    .serial = g_atomic_int_add (&n_made, 1),
    .results = results,
    .unit = gst_structure_get_string (results, "unit"),
    .zones = g_ptr_array_ref (zones),
    .alarms = g_array_new (FALSE, FALSE, sizeof (GstCfRaisedAlarm)),
    .value_scale = 1,
  };
  g_array_set_clear_func (report->alarms, clear_alarm);
  return report;
}

static void
clear_report (gpointer data)
{
  GstCfReport *report = data;

  gst_structure_free (report->results);
  g_ptr_array_unref (report->zones);
  g_array_unref (report->alarms);
}

void
gst_cf_report_unref (GstCfReport *report)
{
  g_atomic_rc_box_release_full (report, clear_report);
}

/* Copies the transform to the public meta, if @buffer has that. */
static void
publish_transform (GstBuffer *buffer, const GstCfReportMeta *meta)
{
  GstCustomMeta *public =
      gst_buffer_get_custom_meta (buffer, meta->report->meta_name);
  GValue array = G_VALUE_INIT;

  if (!public)
    return;
  gst_cf_transform_append (&meta->transform, gst_value_array_init (&array, 6));
  gst_structure_take_value (
      gst_custom_meta_get_structure (public), "transform", &array);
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

static void
move_meta (GstBuffer *buffer, GstCfReportMeta *meta, const GstCfTransform *step)
{
  gst_cf_transform_compose (&meta->transform, step);
  publish_transform (buffer, meta);
}

GstCfReports
gst_cf_reports_find (GstBuffer *buffer)
{
  GstCfReports reports = { 0 };
  gpointer state = NULL;
  GstMeta *meta;

  while (reports.count < GST_CF_MAX_REPORTS &&
      (meta = gst_buffer_iterate_meta_filtered (
           buffer, &state, GST_CF_REPORT_META_API_TYPE)))
    reports.meta[reports.count++] = (GstCfReportMeta *) meta;
  return reports;
}

void
gst_cf_reports_move (GstBuffer *buffer, const GstCfTransform *step)
{
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_CF_REPORT_META_API_TYPE)))
    move_meta (buffer, (GstCfReportMeta *) meta, step);
}

static GstCfReportMeta *
add_meta (GstBuffer *buffer, const GstMetaInfo *info, GstCfReport *report,
    GstCfTransform transform)
{
  GstCfReportMeta *meta =
      (GstCfReportMeta *) gst_buffer_add_meta (buffer, info, report);

  meta->transform = transform;
  return meta;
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

static gboolean
transform_meta (
    GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  const GstCfReportMeta *original = (GstCfReportMeta *) meta;
  GstCfTransform step;

  if (!gst_cf_transform_from_meta_change (type, data, &step))
    return FALSE;

  GstCfReportMeta *copy =
      add_meta (to, meta->info, original->report, original->transform);
  if (!GST_META_TRANSFORM_IS_COPY (type))
    move_meta (to, copy, &step);
  return TRUE;
}

static gboolean
init_meta (GstMeta *meta, gpointer report, GstBuffer *buffer)
{
  ((GstCfReportMeta *) meta)->report = g_atomic_rc_box_acquire (report);
  return TRUE;
}

static void
free_meta (GstMeta *meta, GstBuffer *buffer)
{
  gst_cf_report_unref (((GstCfReportMeta *) meta)->report);
}

static gpointer
register_meta (gpointer unused)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };

  return (gpointer) gst_meta_register (
      gst_meta_api_type_register ("GstCfReportMetaAPI", tags),
      "GstCfReportMeta", sizeof (GstCfReportMeta), init_meta, free_meta,
      transform_meta);
}

static const GstMetaInfo *
get_meta_info (void)
{
  static GOnce info = G_ONCE_INIT;

  return g_once (&info, register_meta, NULL);
}

GType
gst_cf_report_meta_api_get_type (void)
{
  return get_meta_info ()->api;
}

static gboolean
remove_if_named (GstBuffer *buffer, GstMeta **meta, gpointer name)
{
  if ((*meta)->info == get_meta_info () &&
      g_str_equal (((GstCfReportMeta *) *meta)->report->meta_name, name))
    *meta = NULL;
  return TRUE;
}

static void
attach_public_meta (const GstCfReport *report, GstBuffer *buffer)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, report->meta_name);
  GstStructure *fields = gst_custom_meta_get_structure (
      meta ? meta : gst_buffer_add_custom_meta (buffer, report->meta_name));

  gst_structure_remove_all_fields (fields);
  for (int i = 0; i < gst_structure_n_fields (report->results); i++) {
    const char *name = gst_structure_nth_field_name (report->results, i);

    gst_structure_set_value (
        fields, name, gst_structure_get_value (report->results, name));
  }
}

/* Metas are copied in their order, so the public one goes first: it is then
 * there when the other is moved. */
void
gst_cf_report_attach (GstCfReport *report, GstBuffer *buffer, gboolean measured)
{
  gst_buffer_foreach_meta (
      buffer, remove_if_named, (gpointer) report->meta_name);
  if (measured)
    attach_public_meta (report, buffer);

  GstCfReportMeta *meta =
      add_meta (buffer, get_meta_info (), report, GST_CF_IDENTITY);
  if (measured)
    publish_transform (buffer, meta);
}
