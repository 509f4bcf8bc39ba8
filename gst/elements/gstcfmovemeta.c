/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "gst/analysis/gstcforigin.h"
#include "gst/analysis/gstcfreport.h"
#include "gst/elements/gstcfmovemeta.h"

/* From GStreamer 1.28, a meta can be transformed by a matrix. */
#define HAVE_MATRIX GST_CHECK_VERSION (1, 28, 0)

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define OVERLAY_PIXEL_BYTES 4

static gboolean
has_places (const GstMeta *meta)
{
  GType api = meta->info->api;

#ifdef HAVE_ANALYTICS
  if (api == GST_ANALYTICS_RELATION_META_API_TYPE)
    return TRUE;
#endif
  return api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE ||
      gst_meta_api_type_has_tag (
          api, g_quark_from_static_string (GST_META_TAG_VIDEO_SIZE_STR));
}

static gboolean
move_box (const GstCfMove *move, CfRect *box)
{
  if (!move->warp)
    return gst_cf_geometry_move_rect (move->geometry, box);
  return gst_cf_warp_rect (move->warp, &move->geometry->picture, box);
}

/* GStreamer's own scaling of a region drops its parameters. */
static void
move_region (const GstVideoRegionOfInterestMeta *region, const GstCfMove *move,
    GstBuffer *outbuf)
{
  CfRect rect = gst_cf_region_meta_rect (region);

  if (!move_box (move, &rect))
    return;

  GstVideoRegionOfInterestMeta *moved =
      gst_buffer_add_video_region_of_interest_meta_id (
          outbuf, region->roi_type, rect.x, rect.y, rect.width, rect.height);
  moved->id = region->id;
  moved->parent_id = region->parent_id;
  for (const GList *param = region->params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param (
        moved, gst_structure_copy (param->data));
}

/* Returns a rotated copy of @part of @pixels, or NULL if they cannot be
 * mapped. */
static GstBuffer *
rotate_pixels (GstBuffer *pixels, const CfRect *part, CfOrientation orientation)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (pixels);
  int width = orientation.transposes ? part->height : part->width;
  int height = orientation.transposes ? part->width : part->height;
  gsize size = (gsize) width * height * OVERLAY_PIXEL_BYTES;
  GstMapInfo map;

  if (!gst_buffer_map (pixels, &map, GST_MAP_READ))
    return NULL;

  CfImage image = { { .component = { { .step = OVERLAY_PIXEL_BYTES } } },
    .plane = { { map.data + meta->offset[0], meta->stride[0] } } };
  CfView view = cf_view_new (&image, 0, part, orientation);
  guint8 *bytes = g_malloc (size), *next = bytes;

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++, next += OVERLAY_PIXEL_BYTES)
      memcpy (next, view.origin + x * view.x_step + y * view.y_step,
          OVERLAY_PIXEL_BYTES);
  }
  gst_buffer_unmap (pixels, &map);

  GstBuffer *rotated = gst_buffer_new_wrapped (bytes, size);
  gst_buffer_add_video_meta (
      rotated, GST_VIDEO_FRAME_FLAG_NONE, meta->format, width, height);
  return rotated;
}

/* Returns NULL if no part of @rectangle is visible in the output. */
static GstVideoOverlayRectangle *
move_overlay (
    GstVideoOverlayRectangle *rectangle, const GstCfGeometry *geometry)
{
  GstVideoOverlayFormatFlags flags =
      gst_video_overlay_rectangle_get_flags (rectangle);
  guint width, height;
  gint x, y;

  gst_video_overlay_rectangle_get_render_rectangle (
      rectangle, &x, &y, &width, &height);
  CfRect place = { x, y, MIN (width, G_MAXINT), MIN (height, G_MAXINT) };
  CfRect moved = place, part = geometry->crop;
  if (!gst_cf_geometry_move_rect (geometry, &moved))
    return NULL;

  /* The crop is mapped to the overlay's own pixels. */
  GstBuffer *pixels =
      gst_video_overlay_rectangle_get_pixels_unscaled_raw (rectangle, flags);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (pixels);
  gst_cf_geometry_move_rect (
      &(GstCfGeometry){ place, .picture = { 0, 0, meta->width, meta->height } },
      &part);

  g_autoptr (GstBuffer) rotated =
      rotate_pixels (pixels, &part, geometry->orientation);
  if (!rotated)
    return NULL;

  GstVideoOverlayRectangle *result = gst_video_overlay_rectangle_new_raw (
      rotated, moved.x, moved.y, moved.width, moved.height, flags);
  gst_video_overlay_rectangle_set_global_alpha (
      result, gst_video_overlay_rectangle_get_global_alpha (rectangle));
  return result;
}

static void
move_composition (GstVideoOverlayComposition *composition,
    const GstCfGeometry *geometry, GstBuffer *outbuf)
{
  GstVideoOverlayComposition *moved = gst_video_overlay_composition_new (NULL);

  for (guint i = 0;
       i < gst_video_overlay_composition_n_rectangles (composition); i++) {
    GstVideoOverlayRectangle *rectangle = move_overlay (
        gst_video_overlay_composition_get_rectangle (composition, i), geometry);

    if (rectangle) {
      gst_video_overlay_composition_add_rectangle (moved, rectangle);
      gst_video_overlay_rectangle_unref (rectangle);
    }
  }
  if (gst_video_overlay_composition_n_rectangles (moved) > 0)
    gst_buffer_add_video_overlay_composition_meta (outbuf, moved);
  gst_video_overlay_composition_unref (moved);
}

#ifdef HAVE_ANALYTICS
static gboolean
copy_box (GstAnalyticsMtd *item, const GstCfMove *move,
    GstAnalyticsRelationMeta *to, GstAnalyticsMtd *copy)
{
  gfloat confidence;
  CfRect box;

  return gst_analytics_od_mtd_get_location (
             item, &box.x, &box.y, &box.width, &box.height, &confidence) &&
      move_box (move, &box) &&
      gst_analytics_relation_meta_add_od_mtd (to,
          gst_analytics_od_mtd_get_obj_type (item), box.x, box.y, box.width,
          box.height, confidence, copy);
}

static gboolean
copy_classes (
    GstAnalyticsMtd *item, GstAnalyticsRelationMeta *to, GstAnalyticsMtd *copy)
{
  gsize count = gst_analytics_cls_mtd_get_length (item);
  g_autofree gfloat *levels = g_new (gfloat, count);
  g_autofree GQuark *classes = g_new (GQuark, count);

  for (gsize i = 0; i < count; i++) {
    levels[i] = gst_analytics_cls_mtd_get_level (item, i);
    classes[i] = gst_analytics_cls_mtd_get_quark (item, i);
  }
  return gst_analytics_relation_meta_add_cls_mtd (
      to, count, levels, classes, copy);
}

static gboolean
copy_track (
    GstAnalyticsMtd *item, GstAnalyticsRelationMeta *to, GstAnalyticsMtd *copy)
{
  GstClockTime first_seen, last_seen;
  gboolean is_lost;
  guint64 id;

  return gst_analytics_tracking_mtd_get_info (
             item, &id, &first_seen, &last_seen, &is_lost) &&
      gst_analytics_relation_meta_add_tracking_mtd (to, id, first_seen, copy) &&
      gst_analytics_tracking_mtd_update_last_seen (copy, last_seen) &&
      (!is_lost || gst_analytics_tracking_mtd_set_lost (copy));
}

/* A box can be changed only from GStreamer 1.28, and only by a matrix, so the
 * meta is built again. */
static void
move_detections (
    GstAnalyticsRelationMeta *from, const GstCfMove *move, GstBuffer *outbuf)
{
  GstAnalyticsRelationMeta *to =
      gst_buffer_add_analytics_relation_meta (outbuf);
  /* It holds pairs of an item's old id and its new one. */
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, 2 * sizeof (guint));
  gpointer state = NULL;
  GstAnalyticsMtd item, copy;

  while (gst_analytics_relation_meta_iterate (
      from, &state, GST_ANALYTICS_MTD_TYPE_ANY, &item)) {
    GstAnalyticsMtdType type = gst_analytics_mtd_get_mtd_type (&item);

    if ((type == gst_analytics_od_mtd_get_mtd_type () &&
            copy_box (&item, move, to, &copy)) ||
        (type == gst_analytics_cls_mtd_get_mtd_type () &&
            copy_classes (&item, to, &copy)) ||
        (type == gst_analytics_tracking_mtd_get_mtd_type () &&
            copy_track (&item, to, &copy)))
      g_array_append_vals (ids, (guint[]){ item.id, copy.id }, 1);
  }

  const guint (*id)[2] = (gconstpointer) ids->data;
  for (guint i = 0; i < ids->len; i++) {
    for (guint k = 0; k < ids->len; k++) {
      GstAnalyticsRelTypes relation =
          gst_analytics_relation_meta_get_relation (from, id[i][0], id[k][0]);

      if (relation != GST_ANALYTICS_REL_TYPE_NONE)
        gst_analytics_relation_meta_set_relation (
            to, relation, id[i][1], id[k][1]);
    }
  }
}
#endif

#if HAVE_MATRIX
static GstVideoMetaTransformMatrix
matrix_of (const GstCfGeometry *geometry, const GstVideoInfo *in,
    const GstVideoInfo *out)
{
  const CfRect *crop = &geometry->crop, *picture = &geometry->picture;
  GstCfTransform step = gst_cf_geometry_get_transform (geometry);
  GstCfPoint corner =
      gst_cf_transform_point (&step, (GstCfPoint){ crop->x, crop->y });
  GstVideoMetaTransformMatrix transform;

  gst_video_meta_transform_matrix_init (&transform, in,
      &(GstVideoRectangle){ crop->x, crop->y, crop->width, crop->height }, out,
      &(GstVideoRectangle){
          picture->x, picture->y, picture->width, picture->height });
  for (int i = 0; i < 4; i++)
    transform.matrix[i / 2][i % 2] = step.row[i / 2][i % 2];
  transform.matrix[0][2] = corner.x - picture->x;
  transform.matrix[1][2] = corner.y - picture->y;
  return transform;
}
#endif

/* A meta that can only be scaled is dropped after a crop, a rotation or a warp.
 */
static void
let_meta_move_itself (
    GstMeta *meta, const GstCfMove *move, GstBuffer *inbuf, GstBuffer *outbuf)
{
  const GstCfGeometry *geometry = move->geometry;
  const GstVideoInfo *in = move->in, *out = move->out;
  GstMetaTransformFunction transform = meta->info->transform_func;
  GstVideoMetaTransform scale = { (GstVideoInfo *) in, (GstVideoInfo *) out };

#if HAVE_MATRIX
  GstVideoMetaTransformMatrix matrix = matrix_of (geometry, in, out);

  if (!move->warp &&
      transform (outbuf, meta, inbuf,
          gst_video_meta_transform_matrix_get_quark (), &matrix))
    return;
#endif
#ifdef HAVE_ANALYTICS
  if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE) {
    move_detections ((GstAnalyticsRelationMeta *) meta, move, outbuf);
    return;
  }
#endif

  if (!move->warp && cf_orientation_is_upright (geometry->orientation) &&
      geometry->crop.width == in->width && geometry->crop.height == in->height)
    transform (outbuf, meta, inbuf, gst_video_meta_transform_scale_get_quark (),
        &scale);
}

gboolean
gst_cf_meta_move (
    GstMeta *meta, const GstCfMove *move, GstBuffer *inbuf, GstBuffer *outbuf)
{
  GType api = meta->info->api;
  GstCfTransform step = gst_cf_geometry_get_transform (move->geometry);

  if (api == GST_VIDEO_CROP_META_API_TYPE)
    return FALSE;
  if (!has_places (meta) || api == GST_CF_REPORT_META_API_TYPE ||
      (!move->warp &&
          gst_cf_geometry_is_identity (move->geometry, move->in, move->out)))
    return TRUE;

  if (gst_cf_meta_is_origin (meta) && move->warp)
    gst_cf_origin_warp (meta, move->warp, outbuf);
  else if (gst_cf_meta_is_origin (meta))
    gst_cf_origin_move (meta, &step, outbuf);
  else if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
    move_region ((GstVideoRegionOfInterestMeta *) meta, move, outbuf);
  else if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
    move_composition (((GstVideoOverlayCompositionMeta *) meta)->overlay,
        move->geometry, outbuf);
  else if (meta->info->transform_func)
    let_meta_move_itself (meta, move, inbuf, outbuf);
  return FALSE;
}

GstEvent *
gst_cf_event_move_back (GstEvent *event, const GstCfMove *move)
{
  gdouble x, y;

  if (GST_EVENT_TYPE (event) != GST_EVENT_NAVIGATION ||
      !gst_structure_get (gst_event_get_structure (event), "pointer_x",
          G_TYPE_DOUBLE, &x, "pointer_y", G_TYPE_DOUBLE, &y, NULL))
    return event;

  if (move->warp)
    cf_warp_map_to_input (move->warp, &x, &y);
  else
    gst_cf_geometry_trace_point (move->geometry, &x, &y);
  event = gst_event_make_writable (event);
  gst_structure_set (gst_event_writable_structure (event), "pointer_x",
      G_TYPE_DOUBLE, x, "pointer_y", G_TYPE_DOUBLE, y, NULL);
  return event;
}
