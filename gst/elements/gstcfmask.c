/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfmask.h"

#include "gst/base/gstcfgeometry.h"

#include <math.h>

/* Rounds outwards, so that every pixel with a part of the subject is covered.
 */
static CfRect
scale_rect (CfRect rect, const CfRect *from, const CfRect *to)
{
  gst_cf_geometry_move_rect (&(GstCfGeometry){ *from, .picture = *to }, &rect);
  return rect;
}

/* Finds the zone's pixels at the size that it was written for, and scales them.
 * Scaling its corners instead would uncover the pixels on its outline. */
static gboolean
add_zone (GArray *rects, const char *text, const GPtrArray *zones, guint index,
    const GstVideoInfo *info, GError **error)
{
  CfRect frame = { 0, 0, info->width, info->height };
  const GstCfZone *zone = zones->pdata[index];
  CfRect first = { 0, 0, zone->first_width, zone->first_height };
  g_autoptr (GPtrArray) at_first =
      first.width == frame.width && first.height == frame.height
      ? g_ptr_array_ref ((GPtrArray *) zones)
      : gst_cf_zones_parse (text, zones, first.width, first.height, NULL);
  CfArea area =
      gst_cf_zones_find_area (at_first, at_first->pdata[index], &first);
  g_autofree CfRect *found = (CfRect *) area.rects;

  for (int i = 0; !zone->ignore && i < area.n_rects; i++) {
    CfRect rect =
        gst_cf_rect_in_image (scale_rect (found[i], &first, &frame), info);

    g_array_append_val (rects, rect);
  }
  return gst_cf_zone_check_area (zone, &area, first.width, first.height, error);
}

gboolean
gst_cf_mask_check (const GPtrArray *zones, GError **error)
{
  for (guint i = 0; i < zones->len; i++) {
    if (!((const GstCfZone *) zones->pdata[i])->ignore)
      return TRUE;
  }
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "regions=zones needs a zone to hide, such as "
      "zones=door,x=25%,y=0,width=50%,height=100%");
  return FALSE;
}

GArray *
gst_cf_mask_from_zones (const char *text, const GPtrArray *zones,
    const GstVideoInfo *info, GError **error)
{
  g_autoptr (GArray) rects = g_array_new (FALSE, FALSE, sizeof (CfRect));

  for (guint i = 0; i < zones->len; i++) {
    if (!add_zone (rects, text, zones, i, info, error))
      return NULL;
  }
  return gst_cf_mask_check (zones, error) ? g_steal_pointer (&rects) : NULL;
}

/* A region of this frame or of an earlier one. */
typedef struct {
  CfRect box, frame;
  /* The elapsed time at the first frame that lacked the region, or
   * GST_CLOCK_TIME_NONE. */
  GstClockTime missing_since;
  GQuark label;
  CfRect placed; /* The box, scaled to the current frame. */
} Held;

void
gst_cf_region_mask_init (GstCfRegionMask *mask, GstElement *element)
{
  mask->element = element;
  mask->held = g_array_new (FALSE, FALSE, sizeof (Held));
  mask->fresh = g_array_new (FALSE, FALSE, sizeof (GstCfRegion));
  mask->rects = g_array_new (FALSE, FALSE, sizeof (CfRect));
}

void
gst_cf_region_mask_clear (GstCfRegionMask *mask)
{
  g_array_unref (mask->held);
  g_array_unref (mask->fresh);
  g_array_unref (mask->rects);
}

/* Returns the part of @held, with its margin, that lies in @frame. */
static CfRect
place (const Held *held, gdouble margin, const CfRect *frame)
{
  const CfRect *box = &held->box, *bounds = &held->frame;
  gdouble across = box->width * margin, down = box->height * margin;
  /* Without this, a tenth of 30 would be rounded up to 4. */
  const gdouble slack = 1e-6;
  int left = CLAMP (floor (box->x - across + slack), 0, bounds->width);
  int top = CLAMP (floor (box->y - down + slack), 0, bounds->height);
  int right =
      CLAMP (ceil (across - slack + box->x + box->width), 0, bounds->width);
  int bottom =
      CLAMP (ceil (down - slack + box->y + box->height), 0, bounds->height);

  return scale_rect (
      (CfRect){ left, top, right - left, bottom - top }, bounds, frame);
}

static gint64
count_shared (int start, int length, int other_start, int other_length)
{
  gint64 end =
      MIN ((gint64) start + length, (gint64) other_start + other_length);

  return MAX (end - MAX (start, other_start), 0);
}

/* A new region replaces only the one held region with its label that it
 * overlaps most. If the detector misses a face, the face beside it must not
 * remove its mask. */
static void
replace_overlapped (GArray *held, const GstCfRegion *region)
{
  const CfRect *box = &region->box;
  gint64 most = 0;
  guint best = 0;

  for (guint i = 0; i < held->len; i++) {
    const Held *old = &g_array_index (held, Held, i);
    gint64 area =
        count_shared (old->placed.x, old->placed.width, box->x, box->width) *
        count_shared (old->placed.y, old->placed.height, box->y, box->height);

    if (old->label == region->label && area > most) {
      most = area;
      best = i;
    }
  }
  if (most > 0)
    g_array_remove_index_fast (held, best);
}

/* The hold starts with the first frame that lacks a region, so that one missed
 * detection is covered at any frame rate. */
static void
let_go (GstCfRegionMask *mask, GstClockTime hold, const CfRect *frame,
    const GstCfClock *clock)
{
  Held *held = (Held *) mask->held->data;
  guint n_kept = 0;

  for (guint i = 0; !clock->is_first && i < mask->held->len; i++) {
    if (clock->has_jumped || !GST_CLOCK_TIME_IS_VALID (held[i].missing_since))
      held[i].missing_since = clock->elapsed;
    held[i].placed = place (&held[i], 0, frame);
    if (clock->elapsed - held[i].missing_since < hold)
      held[n_kept++] = held[i];
  }
  g_array_set_size (mask->held, n_kept);
  for (guint i = 0; i < mask->fresh->len; i++)
    replace_overlapped (
        mask->held, &g_array_index (mask->fresh, GstCfRegion, i));
}

const GArray *
gst_cf_region_mask_update (GstCfRegionMask *mask,
    const GstCfRegionMaskSettings *settings, GstBuffer *buffer,
    const CfImage *frame, const GstCfClock *clock)
{
  CfRect bounds = { 0, 0, frame->width, frame->height };

  gst_cf_labels_warn (mask->element, settings->labels,
      gst_cf_regions_read (buffer, settings->labels, mask->fresh));
  let_go (mask, llround (settings->hold * GST_SECOND), &bounds, clock);
  for (guint i = 0; i < mask->fresh->len; i++) {
    const GstCfRegion *region = &g_array_index (mask->fresh, GstCfRegion, i);
    Held held = { region->box, bounds, GST_CLOCK_TIME_NONE, region->label };

    g_array_append_val (mask->held, held);
  }

  g_array_set_size (mask->rects, 0);
  for (guint i = 0; i < mask->held->len; i++) {
    CfRect rect =
        place (&g_array_index (mask->held, Held, i), settings->margin, &bounds);

    if (rect.width > 0 && rect.height > 0)
      g_array_append_val (mask->rects, rect);
  }
  return mask->rects;
}
