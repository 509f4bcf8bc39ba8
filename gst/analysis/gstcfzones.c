/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfzones.h"

#include "gst/analysis/gstcfentries.h"

#include <math.h>

#define MAX_CORNERS 256
#define MAX_LABEL_CHARACTERS 128
#define MAX_COORDINATE 1000000

static void
zone_free (gpointer data)
{
  GstCfZone *zone = data;

  g_free (zone->name);
  g_free (zone->label);
  g_free (zone->corners);
  g_free (zone);
}

static gboolean
read_rectangle (const GstCfEntry *entry, GstCfZone *zone, GError **error)
{
  gdouble x = 0, y = 0, width = 0, height = 0;

  if (!gst_cf_entry_get_number (entry, "x", &x, error) ||
      !gst_cf_entry_get_number (entry, "y", &y, error) ||
      !gst_cf_entry_get_number (entry, "width", &width, error) ||
      !gst_cf_entry_get_number (entry, "height", &height, error))
    return FALSE;
  if (width <= 0 || height <= 0)
    return gst_cf_entry_fail (
        entry, error, "it needs a width and a height above 0, or points");

  const GstCfPoint corners[] = { { x, y }, { x + width, y },
    { x + width, y + height }, { x, y + height } };
  zone->corners = g_memdup2 (corners, sizeof corners);
  zone->n_corners = G_N_ELEMENTS (corners);
  return TRUE;
}

static gboolean
read_polygon (const GstCfEntry *entry, GstCfZone *zone, GError **error)
{
  static const char *const rectangle_keys[] = { "x", "y", "width", "height" };
  const char *points = gst_structure_get_string (entry->fields, "points");
  gboolean is_list = *points == '<' && g_str_has_suffix (points, ">");
  g_autofree char *inside =
      is_list ? g_strndup (points + 1, strlen (points) - 2) : g_strdup ("");
  g_auto (GStrv) numbers = g_strsplit (inside, ",", -1);
  guint count = g_strv_length (numbers);

  for (gsize i = 0; i < G_N_ELEMENTS (rectangle_keys); i++) {
    if (gst_structure_has_field (entry->fields, rectangle_keys[i]))
      return gst_cf_entry_fail (
          entry, error, "it has both points and %s", rectangle_keys[i]);
  }
  if (count % 2 || count < 2 * 3 || count > 2 * MAX_CORNERS)
    return gst_cf_entry_fail (entry, error,
        "points must be <x,y,x,y,...>, for 3 to %d corners", MAX_CORNERS);

  zone->n_corners = count / 2;
  zone->corners = g_new0 (GstCfPoint, zone->n_corners);
  for (guint i = 0; i < count; i++) {
    GstCfPoint *corner = &zone->corners[i / 2];

    if (!gst_cf_parse_number (numbers[i], i % 2 ? &corner->y : &corner->x))
      return gst_cf_entry_fail (entry, error, "points must be numbers");
  }
  return TRUE;
}

static gboolean
read_zone (const GstCfEntry *entry, GstCfZone *zone, GError **error)
{
  const char *ignore = gst_structure_get_string (entry->fields, "ignore");
  g_auto (GValue) boolean = G_VALUE_INIT;

  zone->name = g_strdup (gst_structure_get_name (entry->fields));
  zone->label = g_strdup (gst_structure_get_string (entry->fields, "label"));
  if (!(gst_structure_has_field (entry->fields, "points")
              ? read_polygon
              : read_rectangle) (entry, zone, error))
    return FALSE;

  if (!gst_value_deserialize (
          g_value_init (&boolean, G_TYPE_BOOLEAN), ignore ? ignore : "false"))
    return gst_cf_entry_fail (entry, error, "ignore must be true or false");
  zone->ignore = g_value_get_boolean (&boolean);
  if (g_utf8_strlen (zone->label ? zone->label : zone->name, -1) >
      MAX_LABEL_CHARACTERS)
    return gst_cf_entry_fail (entry, error, "a label has at most %d characters",
        MAX_LABEL_CHARACTERS);

  for (int i = 0; i < zone->n_corners; i++) {
    if (MAX (fabs (zone->corners[i].x), fabs (zone->corners[i].y)) >
        MAX_COORDINATE)
      return gst_cf_entry_fail (
          entry, error, "a corner is more than %d pixels away", MAX_COORDINATE);
  }
  return TRUE;
}

GPtrArray *
gst_cf_zones_parse (const char *text, GError **error)
{
  static const char *const keys[] = { "x", "y", "width", "height", "points",
    "label", "ignore", NULL };
  g_autoptr (GPtrArray) entries =
      gst_cf_entries_parse ("zones", text, keys, error);
  g_autoptr (GPtrArray) zones = g_ptr_array_new_with_free_func (zone_free);

  for (guint i = 0; entries && i < entries->len; i++) {
    g_ptr_array_add (zones, g_new0 (GstCfZone, 1));
    if (!read_zone (entries->pdata[i], zones->pdata[i], error))
      return NULL;
  }
  return entries ? g_steal_pointer (&zones) : NULL;
}

GParamSpec *
gst_cf_zones_param_spec (void)
{
  return g_param_spec_string ("zones", "Zones",
      "Named areas, such as \"door,x=10,y=20,width=100,height=50; "
      "road,points=<0,0,100,20,50,80>\". Each may have a label, or ignore=true",
      NULL,
      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING);
}

/* From pixel @x of a row on, it is inside zone number @zone, or no longer. */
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

/* Appends the row's stretches that are inside zone 0, and in no other. */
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

/* Lets the rectangles from @upper grow down, if those from @lower on continue
 * them all. Returns where the last band of rectangles then starts. */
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
      if (((GstCfZone *) zones->pdata[i])->ignore)
        cross_zone (zones->pdata[i], i + 1, y, crossings);
    }
    add_row (rects, crossings, within, y);
    band = join_bands (rects, band, row);
  }
  return area_of (rects);
}
