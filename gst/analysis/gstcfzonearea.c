/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file finds the pixels that lie inside zones. */
#include "gst/analysis/gstcfentries.h"
#include "gst/analysis/gstcfzones.h"

#include <math.h>

/* At pixel @x, a row enters or leaves the zone with the number @zone. */
typedef struct {
  int x, zone;
} Crossing;

static int
compare_crossings (gconstpointer a, gconstpointer b)
{
  return ((const Crossing *) a)->x - ((const Crossing *) b)->x;
}

static void
cross_zone (const GstCfZone *zone, int number, int y, GArray *crossings)
{
  for (int i = 0; i < zone->n_corners; i++) {
    GstCfPoint a = zone->corners[i],
               b = zone->corners[(i + 1) % zone->n_corners];
    GstCfPoint upper = a.y < b.y ? a : b, lower = a.y < b.y ? b : a;

    if (upper.y <= y + 0.5 && y + 0.5 < lower.y) {
      double x = upper.x +
          (y + 0.5 - upper.y) * (lower.x - upper.x) / (lower.y - upper.y);
      Crossing crossing = { ceil (x - 0.5), number };

      g_array_append_val (crossings, crossing);
    }
  }
}

/* Appends the runs of row @y that are inside zone 0, and in no other zone. */
static void
add_row (GArray *rects, GArray *crossings, const CfRect *within, int y)
{
  gboolean inside[GST_CF_MAX_ENTRIES + 1] = { FALSE };
  int n_others = 0;

  g_array_sort (crossings, compare_crossings);
  for (guint i = 0; i + 1 < crossings->len; i++) {
    const Crossing *crossing = &g_array_index (crossings, Crossing, i);
    int start = MAX (crossing[0].x, within->x),
        end = MIN (crossing[1].x, within->x + within->width);
    CfRect stretch = { start, y, end - start, 1 };

    inside[crossing->zone] ^= TRUE;
    if (crossing->zone > 0)
      n_others += inside[crossing->zone] ? 1 : -1;
    if (inside[0] && n_others == 0 && start < end)
      g_array_append_val (rects, stretch);
  }
}

/* The rectangles from index @upper form a band, and those from @lower the next
 * row. If both cover the same columns, this merges the row into the band.
 * Returns the index at which the last band then starts. */
static guint
join_bands (GArray *rects, guint upper, guint lower)
{
  CfRect *all = (CfRect *) rects->data;
  guint count = lower - upper;

  if (rects->len - lower != count)
    return lower;
  for (guint i = 0; i < count; i++) {
    if (all[upper + i].x != all[lower + i].x ||
        all[upper + i].width != all[lower + i].width)
      return lower;
  }
  for (guint i = 0; i < count; i++)
    all[upper + i].height++;
  g_array_set_size (rects, lower);
  return upper;
}

static CfArea
area_of (GArray *rects)
{
  CfArea area = { .n_rects = rects->len };
  int left = G_MAXINT, right = 0;

  area.rects = (CfRect *) g_array_free (rects, FALSE);
  for (int i = 0; i < area.n_rects; i++) {
    const CfRect *rect = &area.rects[i];

    left = MIN (left, rect->x);
    right = MAX (right, rect->x + rect->width);
    area.bounds = (CfRect){ left, area.rects[0].y, right - left,
      rect->y + rect->height - area.rects[0].y };
    area.n_pixels += rect->width * rect->height;
  }
  return area;
}

CfArea
gst_cf_zones_find_area (
    const GPtrArray *zones, const GstCfZone *zone, const CfRect *within)
{
  const Crossing sides[] = { { within->x }, { within->x + within->width } };
  g_autoptr (GArray) crossings = g_array_new (FALSE, FALSE, sizeof (Crossing));
  GArray *rects = g_array_new (FALSE, FALSE, sizeof (CfRect));
  guint band = 0;

  if (!zone && zones->len == 0)
    return area_of (g_array_append_vals (rects, within, 1));

  for (int y = within->y; y < within->y + within->height; y++) {
    guint row = rects->len;

    g_array_set_size (crossings, 0);
    if (zone)
      cross_zone (zone, 0, y, crossings);
    else
      g_array_append_vals (crossings, sides, 2);
    for (guint i = 0; crossings->len > 0 && i < zones->len; i++) {
      const GstCfZone *other = zones->pdata[i];

      if (other->ignore && !(zone && zone->ignore))
        cross_zone (other, i + 1, y, crossings);
    }
    add_row (rects, crossings, within, y);
    band = join_bands (rects, band, row);
  }
  return area_of (rects);
}
