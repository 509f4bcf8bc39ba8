/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfreport.h"

#include <math.h>

#define BENT_OUTLINE_POINTS 48
#define MAX_DISTANCE 1e5
/* A box is rounded to whole pixels by each element that moves it. */
#define MAX_DRIFT 2

static void
clear_alarm (gpointer data)
{
  GstCfRaisedAlarm *alarm = data;

  g_free (alarm->name);
  g_free (alarm->zone);
  g_clear_pointer (&alarm->culprits, g_array_unref);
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
    .shared = gst_cf_shared_new (results),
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

  gst_cf_shared_unref (report->shared);
  g_ptr_array_unref (report->zones);
  g_array_unref (report->alarms);
  g_array_unref (report->regions);
  g_bytes_unref (report->marks);
  gst_clear_buffer (&report->scopes.counts);
}

void
gst_cf_report_unref (GstCfReport *report)
{
  g_atomic_rc_box_release_full (report, clear_report);
}

const char *
gst_cf_report_get_source (const GstCfReport *report)
{
  return gst_structure_get_string (report->results, "source");
}

gboolean
gst_cf_report_has_alarm (const GstCfReport *report, const GstCfZone *place)
{
  for (guint i = 0; i < report->alarms->len; i++) {
    if (g_strcmp0 (g_array_index (report->alarms, GstCfRaisedAlarm, i).zone,
            place->name) == 0)
      return TRUE;
  }
  return FALSE;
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
  const GValue *own = !all
      ? NULL
      : gst_structure_get_value (all, gst_cf_report_get_source (report));
  return own ? g_value_get_boxed (own) : NULL;
}

static void
publish_transform (GstBuffer *buffer, const GstCfReportMeta *meta)
{
  GstStructure *fields = find_public_fields (buffer, meta);

  if (fields && meta->warps)
    gst_structure_remove_field (fields, "transform");
  else if (fields)
    gst_cf_fields_set_numbers (fields, "transform", &meta->transform, 6);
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
gst_cf_report_has_label (const GstCfReport *report, GQuark label)
{
  return report->regions->len > 0 &&
      g_array_index (report->regions, GstCfRegion, 0).label == label;
}

/* Returns whether the span at @start is the one from @low to @high, of which a
 * crop may have cut one end. */
static gboolean
is_same_span (int start, int length, gdouble low, gdouble high)
{
  gdouble slack = MAX (length / 4, MAX_DRIFT);
  gdouble before = start - low, after = high - start - length;

  return fabs (MIN (before, after)) <= slack;
}

/* Two analysers of a kind give one label, so only its place shows whose a
 * region is. */
gboolean
gst_cf_report_is_region (
    const GstCfReportMeta *meta, guint index, const GstCfRegion *region)
{
  const CfRect *own =
      &g_array_index (meta->report->regions, GstCfRegion, index).box;
  const CfRect *box = &region->box;
  GstCfPoint low = { INFINITY, INFINITY }, high = { -INFINITY, -INFINITY };

  if (!gst_cf_report_has_label (meta->report, region->label))
    return FALSE;

  for (int i = 0; i < 4; i++) {
    GstCfPoint corner = gst_cf_report_move_point (meta,
        (GstCfPoint){
            own->x + i % 2 * own->width, own->y + (i >= 2) * own->height });

    low = (GstCfPoint){ MIN (low.x, corner.x), MIN (low.y, corner.y) };
    high = (GstCfPoint){ MAX (high.x, corner.x), MAX (high.y, corner.y) };
  }
  return is_same_span (box->x, box->width, low.x, high.x) &&
      is_same_span (box->y, box->height, low.y, high.y);
}

gboolean
gst_cf_reports_repeat (const GstCfReports *reports, GQuark label)
{
  for (int i = 0; i < reports->count; i++) {
    if (!reports->meta[i]->is_measured &&
        gst_cf_report_has_label (reports->meta[i]->report, label))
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

static void
warp_meta (GstBuffer *buffer, GstCfReportMeta *meta, const CfWarpMap *map)
{
  CfWarpMap whole = gst_cf_transform_then_warp (&meta->transform, *map);
  GByteArray *warps =
      meta->warps ? g_bytes_unref_to_array (meta->warps) : g_byte_array_new ();

  meta->warps = g_byte_array_free_to_bytes (
      g_byte_array_append (warps, (const guint8 *) &whole, sizeof whole));
  meta->transform = GST_CF_IDENTITY;
  publish_transform (buffer, meta);
}

void
gst_cf_reports_warp (GstBuffer *buffer, const CfWarpMap *map)
{
  gpointer state = NULL;
  GstCfTransform step;
  GstMeta *meta;

  if (gst_cf_transform_from_warp (map, &step)) {
    gst_cf_reports_move (buffer, &step);
    return;
  }
  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_CF_REPORT_META_API_TYPE)))
    warp_meta (buffer, (GstCfReportMeta *) meta, map);
}

GstCfPoint
gst_cf_report_move_point (const GstCfReportMeta *meta, GstCfPoint point)
{
  gsize size = 0;
  const CfWarpMap *maps =
      meta->warps ? g_bytes_get_data (meta->warps, &size) : NULL;

  for (gsize i = 0; i < size / sizeof *maps; i++) {
    cf_warp_map_to_output (&maps[i], &point.x, &point.y);

    /* A point near the horizon is brought closer, in the same direction. */
    gdouble excess = MAX (hypot (point.x, point.y) / MAX_DISTANCE, 1);
    point = (GstCfPoint){ point.x / excess, point.y / excess };
  }
  return gst_cf_transform_point (&meta->transform, point);
}

GArray *
gst_cf_report_move_outline (
    const GstCfReportMeta *meta, const GstCfPoint *corners, int n_corners)
{
  int n_steps = meta->warps ? MAX (BENT_OUTLINE_POINTS / n_corners, 1) : 1;
  int count = n_corners == 2 ? n_steps + 1 : n_steps * n_corners;
  GArray *points = g_array_sized_new (FALSE, FALSE, sizeof *corners, count);

  for (int i = 0; i < count; i++) {
    GstCfPoint from = corners[i / n_steps];
    GstCfPoint to = corners[(i / n_steps + 1) % n_corners];
    gdouble share = (gdouble) (i % n_steps) / n_steps;
    GstCfPoint point = gst_cf_report_move_point (meta,
        (GstCfPoint){ from.x + share * (to.x - from.x),
            from.y + share * (to.y - from.y) });

    g_array_append_val (points, point);
  }
  return points;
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
  if (contents.warps)
    g_bytes_ref (contents.warps);
  *(GstCfReportMeta *) meta = contents;
  return TRUE;
}

static void
free_meta (GstMeta *meta, GstBuffer *buffer)
{
  gst_cf_report_unref (((GstCfReportMeta *) meta)->report);
  g_bytes_unref (((GstCfReportMeta *) meta)->warps);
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
        gst_cf_report_get_source (last->report), GST_TYPE_STRUCTURE, fields,
        NULL);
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
    has_met |= g_str_equal (gst_cf_report_get_source (found.meta[i]->report),
        gst_cf_report_get_source (report));
  for (int i = 0; has_met && i < found.count; i++) {
    const GstCfReport *old = found.meta[i]->report;
    GstStructure *earlier =
        gst_cf_buffer_find_fields (buffer, GST_CF_EARLIER_META);

    if (old->kind != report->kind)
      continue;
    if (earlier)
      gst_structure_remove_field (earlier, gst_cf_report_get_source (old));
    if (old->regions->len > 0)
      gst_buffer_foreach_meta (buffer, remove_region,
          &g_array_index (old->regions, GstCfRegion, 0).label);
    gst_buffer_remove_meta (buffer, (GstMeta *) found.meta[i]);
  }
}

void
gst_cf_report_attach (GstCfReport *report, GstBuffer *buffer, gboolean measured)
{
  remove_last_round (buffer, report);
  displace_earlier (buffer, report->kind);
  if (measured)
    gst_cf_shared_attach (report->shared, buffer, report->kind->meta_name);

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
