/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfzones.h"

#include "gst/analysis/gstcfentries.h"

#include <math.h>

#define MAX_CORNERS 256
#define MAX_LABEL_CHARACTERS 128
#define MAX_COORDINATE 1000000

/* A rectangle's right or bottom side may have both parts, as with
 * x=10,width=50%. A zone's shape is an array of these, alternating between x
 * and y. */
typedef struct {
  gdouble pixels, percent;
} Coordinate;

static void
zone_free (gpointer data)
{
  GstCfZone *zone = data;

  g_free (zone->name);
  g_free (zone->label);
  g_free (zone->corners);
  g_bytes_unref (zone->shape);
  g_free (zone);
}

static gboolean
parse_coordinate (const char *text, Coordinate *coordinate)
{
  g_autofree char *number = g_strchomp (g_strdup (text));
  gboolean is_share = g_str_has_suffix (number, "%");

  number[strlen (number) - is_share] = 0;
  *coordinate = (Coordinate){ 0 };
  return gst_cf_parse_number (
      number, is_share ? &coordinate->percent : &coordinate->pixels);
}

static const char *const rectangle_keys[] = { "x", "y", "width", "height" };

static gboolean
read_rectangle (const GstCfEntry *entry, GstCfZone *zone, GError **error)
{
  Coordinate given[G_N_ELEMENTS (rectangle_keys)] = { 0 }, far[2];

  for (gsize i = 0; i < G_N_ELEMENTS (rectangle_keys); i++) {
    const char *text =
        gst_structure_get_string (entry->fields, rectangle_keys[i]);

    if (text && !parse_coordinate (text, &given[i]))
      return gst_cf_entry_fail (
          entry, error, "%s must be a number", rectangle_keys[i]);
  }
  for (int axis = 0; axis < 2; axis++) {
    Coordinate start = given[axis], length = given[axis + 2];

    if (length.pixels + length.percent <= 0)
      return gst_cf_entry_fail (
          entry, error, "it needs a width and a height above 0, or points");
    far[axis] = (Coordinate){ start.pixels + length.pixels,
      start.percent + length.percent };
  }

  const Coordinate shape[] = { given[0], given[1], far[0], given[1], far[0],
    far[1], given[0], far[1] };
  zone->shape = g_bytes_new (shape, sizeof shape);
  return TRUE;
}

static gboolean
is_same (Coordinate a, Coordinate b)
{
  return a.pixels == b.pixels && a.percent == b.percent;
}

static gboolean
read_points (const GstCfEntry *entry, GstCfZone *zone, GError **error)
{
  const char *points = gst_structure_get_string (entry->fields, "points");
  gboolean is_list = points && *points == '<' && g_str_has_suffix (points, ">");
  g_autofree char *inside =
      is_list ? g_strndup (points + 1, strlen (points) - 2) : g_strdup ("");
  g_auto (GStrv) numbers = g_strsplit (inside, ",", -1);
  guint count = g_strv_length (numbers);
  Coordinate shape[2 * MAX_CORNERS];

  for (gsize i = 0; i < G_N_ELEMENTS (rectangle_keys); i++) {
    if (gst_structure_has_field (entry->fields, rectangle_keys[i]))
      return gst_cf_entry_fail (
          entry, error, "it has both points and %s", rectangle_keys[i]);
  }
  if (zone->is_line && count != 2 * 2)
    return gst_cf_entry_fail (
        entry, error, "it needs points=<x,y,x,y>, for its two ends");
  if (!zone->is_line && (count % 2 || count < 2 * 3 || count > 2 * MAX_CORNERS))
    return gst_cf_entry_fail (entry, error,
        "points must be <x,y,x,y,...>, for 3 to %d corners", MAX_CORNERS);

  for (guint i = 0; i < count; i++) {
    if (!parse_coordinate (numbers[i], &shape[i]))
      return gst_cf_entry_fail (entry, error, "points must be numbers");
  }
  if (zone->is_line && is_same (shape[0], shape[2]) &&
      is_same (shape[1], shape[3]))
    return gst_cf_entry_fail (entry, error, "its two ends are the same point");
  zone->shape = g_bytes_new (shape, count * sizeof *shape);
  return TRUE;
}

static gboolean
read_zone (const GstCfEntry *entry, GstCfZone *zone, GError **error)
{
  const char *ignore = gst_structure_get_string (entry->fields, "ignore");
  g_auto (GValue) boolean = G_VALUE_INIT;

  zone->name = g_strdup (gst_structure_get_name (entry->fields));
  zone->label = g_strdup (gst_structure_get_string (entry->fields, "label"));
  if (!(zone->is_line || gst_structure_has_field (entry->fields, "points")
              ? read_points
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

  gsize size;
  const Coordinate *shape = g_bytes_get_data (zone->shape, &size);
  zone->n_corners = size / sizeof *shape / 2;
  for (int i = 0; i < 2 * zone->n_corners; i++) {
    if (MAX (fabs (shape[i].pixels), fabs (shape[i].percent)) > MAX_COORDINATE)
      return gst_cf_entry_fail (
          entry, error, "a corner is more than %d pixels away", MAX_COORDINATE);
  }
  return TRUE;
}

static gboolean
has_pixels (const GstCfZone *zone)
{
  const Coordinate *shape = g_bytes_get_data (zone->shape, NULL);

  for (int i = 0; i < 2 * zone->n_corners; i++) {
    if (shape[i].pixels != 0)
      return TRUE;
  }
  return FALSE;
}

static void
place_zone (GstCfZone *zone, const GPtrArray *earlier, int width, int height)
{
  const Coordinate *shape = g_bytes_get_data (zone->shape, NULL);

  zone->first_width = width;
  zone->first_height = height;
  for (guint i = 0; earlier && i < earlier->len; i++) {
    const GstCfZone *old = earlier->pdata[i];

    if (g_bytes_equal (old->shape, zone->shape) && has_pixels (zone)) {
      zone->first_width = old->first_width;
      zone->first_height = old->first_height;
    }
  }

  zone->corners = g_new (GstCfPoint, zone->n_corners);
  for (int i = 0; i < zone->n_corners; i++) {
    Coordinate x = shape[2 * i], y = shape[2 * i + 1];

    zone->corners[i] = (GstCfPoint){
      x.pixels * width / zone->first_width + x.percent * width / 100,
      y.pixels * height / zone->first_height + y.percent * height / 100,
    };
  }
}

static GPtrArray *
parse_list (const char *text, gboolean are_lines, const GPtrArray *earlier,
    int width, int height, GError **error)
{
  static const char *const zone_keys[] = { "x", "y", "width", "height",
    "points", "label", "ignore", NULL };
  static const char *const line_keys[] = { "points", "label", NULL };
  g_autoptr (GPtrArray) entries = are_lines
      ? gst_cf_entries_parse ("lines", text, line_keys, error)
      : gst_cf_entries_parse ("zones", text, zone_keys, error);
  g_autoptr (GPtrArray) zones = g_ptr_array_new_with_free_func (zone_free);

  for (guint i = 0; entries && i < entries->len; i++) {
    GstCfZone *zone = g_new0 (GstCfZone, 1);

    zone->is_line = are_lines;
    g_ptr_array_add (zones, zone);
    if (!read_zone (entries->pdata[i], zone, error))
      return NULL;
    place_zone (zone, earlier, width, height);
  }
  return entries ? g_steal_pointer (&zones) : NULL;
}

GPtrArray *
gst_cf_zones_parse (const char *text, const GPtrArray *earlier, int width,
    int height, GError **error)
{
  return parse_list (text, FALSE, earlier, width, height, error);
}

GPtrArray *
gst_cf_lines_parse (const char *text, const GPtrArray *earlier, int width,
    int height, GError **error)
{
  return parse_list (text, TRUE, earlier, width, height, error);
}

int
gst_cf_zones_find (const GPtrArray *zones, const char *name)
{
  for (guint i = 0; zones && i < zones->len; i++) {
    if (g_str_equal (((GstCfZone *) zones->pdata[i])->name, name))
      return i;
  }
  return -1;
}

GPtrArray *
gst_cf_zones_join (
    const GPtrArray *zones, const GPtrArray *lines, GError **error)
{
  g_autoptr (GPtrArray) both = g_ptr_array_new ();

  g_ptr_array_extend (both, (GPtrArray *) zones, NULL, NULL);
  for (guint i = 0; lines && i < lines->len; i++) {
    GstCfZone *line = lines->pdata[i];

    if (gst_cf_zones_find (zones, line->name) >= 0) {
      g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
          "A zone and a line are both named \"%s\"", line->name);
      return NULL;
    }
    g_ptr_array_add (both, line);
  }
  return g_steal_pointer (&both);
}

/* Coordinates that were meant as fractions of the frame, such as x=0.25, give a
 * tiny zone at the first pixel. */
static gboolean
is_in_shares (const GstCfZone *zone)
{
  const Coordinate *shape = g_bytes_get_data (zone->shape, NULL);
  gboolean has_fraction = FALSE;

  for (int i = 0; i < 2 * zone->n_corners; i++) {
    if (shape[i].percent != 0 || fabs (shape[i].pixels) >= 2)
      return FALSE;
    has_fraction |= shape[i].pixels != floor (shape[i].pixels);
  }
  return has_fraction;
}

gboolean
gst_cf_zone_check_area (const GstCfZone *zone, const CfArea *area, int width,
    int height, GError **error)
{
  if (area->n_pixels > 0 && !is_in_shares (zone))
    return TRUE;
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "The zone \"%s\" holds %s of the %dx%d frame%s. Its numbers are pixels; "
      "write a share of the frame with %%, as in x=25%%",
      zone->name, area->n_pixels > 0 ? "next to nothing" : "no pixel", width,
      height, area->n_pixels > 0 ? "" : ", or only ignored ones");
  return FALSE;
}

gboolean
gst_cf_line_check (const GstCfZone *line, int width, int height, GError **error)
{
  GstCfPoint a = line->corners[0], b = line->corners[1];

  if (MAX (a.x, b.x) > 0 && MIN (a.x, b.x) < width && MAX (a.y, b.y) > 0 &&
      MIN (a.y, b.y) < height && !is_in_shares (line))
    return TRUE;
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "Nothing can cross the line \"%s\" in the %dx%d frame. Its numbers are "
      "pixels of the first frame, which was %dx%d; write a share of the frame "
      "with %%, as in 25%%",
      line->name, width, height, line->first_width, line->first_height);
  return FALSE;
}

GParamSpec *
gst_cf_zones_param_spec (void)
{
  return g_param_spec_string ("zones", "Zones",
      "Named areas, such as \"door,x=10,y=20,width=100,height=50; "
      "road,points=<0,0,100%,20%,50%,80%>\". Each may have a label, or "
      "ignore=true",
      NULL,
      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING);
}
