/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfmask.h"

#include "gst/analysis/gstcfzones.h"

struct _GstCfMask {
  char *text;
  GArray *rects; /* NULL until they are found for the text */
  /* What the rectangles are for. */
  CfRect frame;
  gboolean alternates;
};

GstCfMask *
gst_cf_mask_new (void)
{
  return g_new0 (GstCfMask, 1);
}

void
gst_cf_mask_free (GstCfMask *mask)
{
  g_clear_pointer (&mask->rects, g_array_unref);
  g_free (mask->text);
  g_free (mask);
}

void
gst_cf_mask_set_zones (GstCfMask *mask, const char *text)
{
  if (g_strcmp0 (mask->text, text) == 0)
    return;
  g_free (mask->text);
  mask->text = g_strdup (text);
  g_clear_pointer (&mask->rects, g_array_unref);
}

static GArray *
find_rects (const char *text, const CfRect *frame, GError **error)
{
  g_autoptr (GPtrArray) zones = gst_cf_zones_parse (text, error);

  if (!zones)
    return NULL;

  GArray *rects = g_array_new (FALSE, FALSE, sizeof (CfRect));
  for (guint i = 0; i < zones->len; i++) {
    const GstCfZone *zone = zones->pdata[i];

    if (zone->ignore)
      continue;

    CfArea area = gst_cf_zones_find_area (zones, zone, frame);
    g_array_append_vals (rects, area.rects, area.n_rects);
    g_free ((gpointer) area.rects);
  }
  return rects;
}

/* Zones are in the frame's rows, and a field has every other one. Rounding
 * outwards covers the zone in either field. */
static void
fit_to_field (GArray *rects)
{
  for (guint i = 0; i < rects->len; i++) {
    CfRect *rect = &g_array_index (rects, CfRect, i);
    int bottom = cf_subsampled (rect->y + rect->height, 1);

    rect->y /= 2;
    rect->height = bottom - rect->y;
  }
}

const GArray *
gst_cf_mask_get_rects (
    GstCfMask *mask, const GstVideoInfo *info, GError **error)
{
  gboolean alternates =
      info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;

  if (mask->rects && mask->frame.width == info->width &&
      mask->frame.height == info->height && mask->alternates == alternates)
    return mask->rects;

  g_clear_pointer (&mask->rects, g_array_unref);
  mask->frame = (CfRect){ 0, 0, info->width, info->height };
  mask->alternates = alternates;
  mask->rects = find_rects (mask->text, &mask->frame, error);
  if (mask->rects && alternates)
    fit_to_field (mask->rects);
  return mask->rects;
}
