/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfregions.h"

#include "config.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* Anyone may number regions of interest, so these parameters say that the id is
 * a track's. */
#define TRACK_PARAMETERS "track"

CfRect
gst_cf_region_meta_rect (const GstVideoRegionOfInterestMeta *meta)
{
  return (CfRect){ (gint) meta->x, (gint) meta->y, MIN (meta->w, G_MAXINT),
    MIN (meta->h, G_MAXINT) };
}

typedef struct {
  const char *labels;
  GArray *regions;
  GQuark missed;
} Selection;

static void
add_region (Selection *selection, GstCfRegion region)
{
  if (region.box.width <= 0 || region.box.height <= 0)
    return;
  if (gst_cf_labels_select (selection->labels, region.label))
    g_array_append_val (selection->regions, region);
  else if (gst_cf_labels_resemble (selection->labels, region.label))
    selection->missed = region.label;
}

static gdouble
read_score (GstVideoRegionOfInterestMeta *meta)
{
  const GstStructure *detection =
      gst_video_region_of_interest_meta_get_param (meta, "detection");
  const GValue *confidence =
      detection ? gst_structure_get_value (detection, "confidence") : NULL;
  GValue score = G_VALUE_INIT;

  return confidence &&
          g_value_transform (confidence, g_value_init (&score, G_TYPE_DOUBLE))
      ? g_value_get_double (&score)
      : -1;
}

static gint
read_track (GstVideoRegionOfInterestMeta *meta)
{
  return gst_video_region_of_interest_meta_get_param (meta, TRACK_PARAMETERS)
      ? MAX (meta->id, 0)
      : 0;
}

#ifdef HAVE_ANALYTICS
/* The last tracker that has seen the box counts. */
static gint
read_related_track (GstAnalyticsRelationMeta *meta, guint box)
{
  GstClockTime first_seen, last_seen;
  gpointer state = NULL;
  GstAnalyticsMtd track;
  gboolean is_lost;
  guint64 id = 0;

  while (gst_analytics_relation_meta_get_direct_related (meta, box,
      GST_ANALYTICS_REL_TYPE_RELATE_TO,
      gst_analytics_tracking_mtd_get_mtd_type (), &state, &track))
    gst_analytics_tracking_mtd_get_info (
        &track, &id, &first_seen, &last_seen, &is_lost);
  return id <= G_MAXINT ? id : 0;
}

static void
relate_track (const GstCfRegion *region, GstClockTime now)
{
  GstAnalyticsRelationMeta *meta = (GstAnalyticsRelationMeta *) region->meta;
  GstAnalyticsMtd track;

  if (region->track &&
      gst_analytics_relation_meta_add_tracking_mtd (
          meta, region->track, now - MIN (region->age, now), &track) &&
      gst_analytics_tracking_mtd_update_last_seen (&track, now))
    gst_analytics_relation_meta_set_relation (
        meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, region->item, track.id);
}

static gboolean
is_among (const GArray *regions, guint count, const GstCfRegion *region)
{
  for (guint i = 0; i < count; i++) {
    const GstCfRegion *other = &g_array_index (regions, GstCfRegion, i);

    if (other->label == region->label &&
        cf_rect_equal (other->box, region->box))
      return TRUE;
  }
  return FALSE;
}

/* Some detectors attach each box as both kinds of meta, so duplicates are
 * skipped. */
static void
add_analytics_boxes (GstBuffer *buffer, Selection *selection)
{
  GstAnalyticsRelationMeta *meta =
      gst_buffer_get_analytics_relation_meta (buffer);
  guint n_of_interest = selection->regions->len;
  gpointer state = NULL;
  GstAnalyticsMtd item;

  while (meta &&
      gst_analytics_relation_meta_iterate (
          meta, &state, gst_analytics_od_mtd_get_mtd_type (), &item)) {
    gfloat confidence = -1;
    CfRect box = { 0 };

    gst_analytics_od_mtd_get_location (
        &item, &box.x, &box.y, &box.width, &box.height, &confidence);

    GstCfRegion region = { box, gst_analytics_od_mtd_get_obj_type (&item),
      confidence, read_related_track (meta, item.id), .meta = (GstMeta *) meta,
      .item = item.id };
    if (!is_among (selection->regions, n_of_interest, &region))
      add_region (selection, region);
  }
}
#endif

GQuark
gst_cf_regions_read (GstBuffer *buffer, const char *labels, GArray *regions)
{
  Selection selection = { labels, regions };
  GstVideoRegionOfInterestMeta *meta;
  gpointer state = NULL;

  g_array_set_size (regions, 0);
  while ((meta = (gpointer) gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)))
    add_region (&selection,
        (GstCfRegion){ gst_cf_region_meta_rect (meta), meta->roi_type,
            read_score (meta), read_track (meta), .meta = &meta->meta });
#ifdef HAVE_ANALYTICS
  add_analytics_boxes (buffer, &selection);
#endif
  return selection.missed;
}

/* Both ids are 0 by default. So 0 names a parent only if that has been numbered
 * on purpose, which shows in its own parent_id of -1. */
static gboolean
can_be_parent (const GstCfRegion *region)
{
  const GstVideoRegionOfInterestMeta *meta = (gpointer) region->meta;

  return region->meta->info->api ==
      GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE &&
      (meta->id > 0 || (meta->id == 0 && meta->parent_id < 0));
}

/* A region names its parent by the parent's id, which is about to change. Of
 * several regions with that id, the first counts. */
static void
renumber_parents (GstBuffer *buffer, const GArray *regions)
{
  g_autoptr (GHashTable) parents = g_hash_table_new (NULL, NULL);
  GstVideoRegionOfInterestMeta *meta;
  gpointer state = NULL;

  for (guint i = regions->len; i-- > 0;) {
    GstCfRegion *region = &g_array_index (regions, GstCfRegion, i);

    meta = (gpointer) region->meta;
    if (can_be_parent (region))
      g_hash_table_insert (parents, GINT_TO_POINTER (meta->id), region);
  }
  while ((meta = (gpointer) gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    const GstCfRegion *parent =
        g_hash_table_lookup (parents, GINT_TO_POINTER (meta->parent_id));

    if (parent)
      meta->parent_id = parent->track ? parent->track : -1;
  }
}

void
gst_cf_regions_write_tracks (
    GstBuffer *buffer, const GArray *regions, GstClockTime now)
{
  renumber_parents (buffer, regions);
  for (guint i = 0; i < regions->len; i++) {
    const GstCfRegion *region = &g_array_index (regions, GstCfRegion, i);
    GstVideoRegionOfInterestMeta *meta = (gpointer) region->meta;

#ifdef HAVE_ANALYTICS
    if (region->meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE) {
      relate_track (region, now);
      continue;
    }
#endif
    meta->id = region->track ? region->track : -1;
    if (region->track && !read_track (meta))
      gst_video_region_of_interest_meta_add_param (
          meta, gst_structure_new_empty (TRACK_PARAMETERS));
  }
}
