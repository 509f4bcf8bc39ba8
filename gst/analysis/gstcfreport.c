/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfreport.h"

static void
clear_alarm (gpointer data)
{
  GstCfRaisedAlarm *alarm = data;

  g_free (alarm->name);
  g_free (alarm->zone);
}

GstCfReport *
gst_cf_report_new (
    const GstCfReportKind *kind, GstStructure *results, GPtrArray *zones)
{
  static gint n_made;
  GstCfReport *report = g_atomic_rc_box_new0 (GstCfReport);

  *report = (GstCfReport){
    .kind = kind,
    .serial = g_atomic_int_add (&n_made, 1),
    .results = results,
    .zones = g_ptr_array_ref (zones),
    .alarms = g_array_new (FALSE, FALSE, sizeof (GstCfRaisedAlarm)),
    .regions = g_array_new (FALSE, FALSE, sizeof (GstCfRegion)),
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
  g_array_unref (report->regions);
  g_bytes_unref (report->marks);
}

void
gst_cf_report_unref (GstCfReport *report)
{
  g_atomic_rc_box_release_full (report, clear_report);
}

static const char *
get_source (const GstCfReport *report)
{
  return gst_structure_get_string (report->results, "source");
}

GstStructure *
gst_cf_buffer_find_fields (GstBuffer *buffer, const char *meta_name)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, meta_name);

  return meta ? gst_custom_meta_get_structure (meta) : NULL;
}

/* Returns the public meta's fields for this report, or NULL if @buffer has
 * none. */
static GstStructure *
find_public_fields (GstBuffer *buffer, const GstCfReportMeta *meta)
{
  const GstCfReport *report = meta->report;

  if (!meta->is_measured)
    return NULL;
  if (!meta->is_earlier)
    return gst_cf_buffer_find_fields (buffer, report->kind->meta_name);

  const GstStructure *all =
      gst_cf_buffer_find_fields (buffer, GST_CF_EARLIER_META);
  const GValue *own =
      !all ? NULL : gst_structure_get_value (all, get_source (report));
  return own ? g_value_get_boxed (own) : NULL;
}

static void
publish_transform (GstBuffer *buffer, const GstCfReportMeta *meta)
{
  GstStructure *fields = find_public_fields (buffer, meta);
  GValue array = G_VALUE_INIT;

  if (!fields)
    return;
  gst_cf_transform_append (&meta->transform, gst_value_array_init (&array, 6));
  gst_structure_take_value (fields, "transform", &array);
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

gboolean
gst_cf_reports_repeat (const GstCfReports *reports, GQuark label)
{
  for (int i = 0; i < reports->count; i++) {
    const GArray *regions = reports->meta[i]->report->regions;

    if (!reports->meta[i]->is_measured && regions->len > 0 &&
        g_array_index (regions, GstCfRegion, 0).label == label)
      return TRUE;
  }
  return FALSE;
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

static gboolean
transform_meta (
    GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  GstCfTransform step;

  if (!gst_cf_transform_from_meta_change (type, data, &step))
    return FALSE;

  GstMeta *copy = gst_buffer_add_meta (to, meta->info, meta);
  if (!GST_META_TRANSFORM_IS_COPY (type))
    move_meta (to, (GstCfReportMeta *) copy, &step);
  return gst_cf_transform_meta_result (type);
}

/* A new meta is a copy of @model, which is a GstCfReportMeta. */
static gboolean
init_meta (GstMeta *meta, gpointer model, GstBuffer *buffer)
{
  GstCfReportMeta contents = *(GstCfReportMeta *) model;

  contents.meta = *meta;
  g_atomic_rc_box_acquire (contents.report);
  *(GstCfReportMeta *) meta = contents;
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

gboolean
gst_cf_copy_fields_meta (GstBuffer *to, GstCustomMeta *meta, GstBuffer *from,
    GQuark type, gpointer data, gpointer unused)
{
  if (!GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;

  const GstStructure *fields = gst_custom_meta_get_structure (meta);
  GstStructure *copy = gst_custom_meta_get_structure (
      (GstCustomMeta *) gst_buffer_add_meta (to, meta->meta.info, NULL));

  for (int i = 0; i < gst_structure_n_fields (fields); i++) {
    const char *name = gst_structure_nth_field_name (fields, i);

    gst_structure_set_value (
        copy, name, gst_structure_get_value (fields, name));
  }
  return TRUE;
}

void
gst_cf_register_fields_meta (const char *name)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };

  if (!gst_meta_get_info (name))
    gst_meta_register_custom (name, tags, gst_cf_copy_fields_meta, NULL, NULL);
}

GstStructure *
gst_cf_buffer_ensure_fields (GstBuffer *buffer, const char *meta_name)
{
  GstStructure *fields = gst_cf_buffer_find_fields (buffer, meta_name);

  return fields ? fields
                : gst_custom_meta_get_structure (
                      gst_buffer_add_custom_meta (buffer, meta_name));
}

/* Moves the results of the previous analyser of this @kind to
 * GST_CF_EARLIER_META. Its report meta is then added again at the end, because
 * metas are copied in order, and transforming a report needs the public metas
 * to have been copied. */
static void
displace_earlier (GstBuffer *buffer, const GstCfReportKind *kind)
{
  GstCustomMeta *public = gst_buffer_get_custom_meta (buffer, kind->meta_name);
  GstCfReportMeta *last;
  gpointer state = NULL;

  while ((last = (gpointer) gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_CF_REPORT_META_API_TYPE)) &&
      (last->is_earlier || last->report->kind != kind))
    continue;

  if (public && last) {
    g_autoptr (GstStructure) fields =
        gst_structure_copy (gst_custom_meta_get_structure (public));

    gst_structure_set (
        gst_cf_buffer_ensure_fields (buffer, GST_CF_EARLIER_META),
        get_source (last->report), GST_TYPE_STRUCTURE, fields, NULL);
  }
  if (public)
    gst_buffer_remove_meta (buffer, &public->meta);
  if (last) {
    last->is_earlier = TRUE;
    gst_buffer_add_meta (buffer, last->meta.info, last);
    gst_buffer_remove_meta (buffer, &last->meta);
  }
}

static gboolean
remove_region (GstBuffer *buffer, GstMeta **meta, gpointer label)
{
  if ((*meta)->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE &&
      ((GstVideoRegionOfInterestMeta *) *meta)->roi_type == *(GQuark *) label)
    *meta = NULL;
  return TRUE;
}

/* A frame that is fed back into the pipeline passes the same analysers again,
 * and their metas must not pile up. So the first analyser of each kind removes
 * what that kind has attached before. */
static void
remove_last_round (GstBuffer *buffer, const GstCfReport *report)
{
  GstCfReports found = gst_cf_reports_find (buffer);
  gboolean has_met = FALSE;

  for (int i = 0; i < found.count; i++)
    has_met |=
        g_str_equal (get_source (found.meta[i]->report), get_source (report));
  for (int i = 0; has_met && i < found.count; i++) {
    const GstCfReport *old = found.meta[i]->report;
    GstStructure *earlier =
        gst_cf_buffer_find_fields (buffer, GST_CF_EARLIER_META);

    if (old->kind != report->kind)
      continue;
    if (earlier)
      gst_structure_remove_field (earlier, get_source (old));
    if (old->regions->len > 0)
      gst_buffer_foreach_meta (buffer, remove_region,
          &g_array_index (old->regions, GstCfRegion, 0).label);
    gst_buffer_remove_meta (buffer, (GstMeta *) found.meta[i]);
  }
}

static void
attach_public_meta (GstCfReport *report, GstBuffer *buffer)
{
  GstStructure *fields =
      gst_cf_buffer_ensure_fields (buffer, report->kind->meta_name);

  for (int i = 0; i < gst_structure_n_fields (report->results); i++) {
    const char *name = gst_structure_nth_field_name (report->results, i);
    GValue *value = (GValue *) gst_structure_get_value (report->results, name);

    if (g_strcmp0 (name, report->kind->list) == 0) {
      GValue list = *value;

      *value = (GValue) G_VALUE_INIT;
      g_value_init (value, GST_TYPE_ARRAY);
      gst_structure_take_value (fields, name, &list);
    } else {
      gst_structure_set_value (fields, name, value);
    }
  }
}

void
gst_cf_report_attach (GstCfReport *report, GstBuffer *buffer, gboolean measured)
{
  remove_last_round (buffer, report);
  displace_earlier (buffer, report->kind);
  if (measured)
    attach_public_meta (report, buffer);

  GstCfReportMeta meta = {
    .report = report, .transform = GST_CF_IDENTITY, .is_measured = measured
  };
  gst_buffer_add_meta (buffer, get_meta_info (), &meta);
  publish_transform (buffer, &meta);

  for (guint i = 0; i < report->regions->len; i++) {
    const GstCfRegion *region =
        &g_array_index (report->regions, GstCfRegion, i);
    const CfRect *box = &region->box;
    GstVideoRegionOfInterestMeta *added =
        gst_buffer_add_video_region_of_interest_meta_id (
            buffer, region->label, box->x, box->y, box->width, box->height);

    added->id = i;
    added->parent_id = -1;
  }
}
