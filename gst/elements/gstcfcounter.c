/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfcounter.h"

#include <math.h>

/* Boxes jitter, so an anchor is clear of a line or of a zone only beyond a
 * margin. It is this fraction of the box's shorter side, and has a minimum in
 * pixels. */
#define MARGIN 0.25
#define MIN_MARGIN 2

#define TRAIL_STEP (GST_SECOND / 8)

/* This says how an object stands to one line. */
typedef struct {
  /* It was last clear of the line on this side: 1 is in, -1 is out, and 0 is
   * neither yet. */
  gint8 side;
  /* It last changed sides between the line's ends, and not beyond them. */
  guint8 went_through;
} Passage;

typedef struct {
  gboolean is_counted;
  GstCfPoint anchor;
  Passage passages[GST_CF_MAX_ENTRIES];
  /* The object's age when it entered each zone. It is GST_CLOCK_TIME_NONE while
   * the object is outside. */
  GstClockTime entered[GST_CF_MAX_ENTRIES];
  GstCfTrail trail;
  GstClockTime trail_age; /* The object's age when the trail last grew. */
} Notes;

void
gst_cf_counter_clear (GstCfCounter *self)
{
  g_clear_pointer (&self->zones, g_ptr_array_unref);
  g_clear_pointer (&self->lines, g_ptr_array_unref);
}

static void
count_one (gint *total)
{
  *total += *total < G_MAXINT;
}

void
gst_cf_counter_zero_totals (GstCfCounter *self)
{
  self->total = 0;
  memset (self->zone_tallies, 0, sizeof self->zone_tallies);
  memset (self->line_tallies, 0, sizeof self->line_tallies);
}

static GstCfPoint
find_anchor (const GstCfCounter *self, const CfRect *box)
{
  return (GstCfPoint){ box->x + box->width / 2.0,
    box->y + box->height / (self->anchor == GST_CF_ANCHOR_CENTER ? 2.0 : 1.0) };
}

/* A box that touches the frame's bottom has its anchor on that edge, and must
 * still be in a zone that reaches there. */
static GstCfPoint
keep_in_frame (const GstCfCounter *self, GstCfPoint point)
{
  return (GstCfPoint){ CLAMP (point.x, 0.5, self->width - 0.5),
    CLAMP (point.y, 0.5, self->height - 0.5) };
}

static gboolean
contains (const GstCfZone *zone, GstCfPoint point)
{
  GstCfPoint a = zone->corners[zone->n_corners - 1];
  gboolean is_inside = FALSE;

  for (int i = 0; i < zone->n_corners; a = zone->corners[i++]) {
    GstCfPoint b = zone->corners[i];

    if ((a.y <= point.y) != (b.y <= point.y))
      is_inside ^= point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y);
  }
  return is_inside;
}

static gboolean
is_near_outline (const GstCfZone *zone, GstCfPoint point, gdouble margin)
{
  GstCfPoint a = zone->corners[zone->n_corners - 1];

  for (int i = 0; i < zone->n_corners; a = zone->corners[i++]) {
    GstCfPoint side = { zone->corners[i].x - a.x, zone->corners[i].y - a.y },
               away = { point.x - a.x, point.y - a.y };
    gdouble along = (away.x * side.x + away.y * side.y) /
        MAX (side.x * side.x + side.y * side.y, G_MINDOUBLE);

    along = CLAMP (along, 0, 1);
    if (hypot (away.x - along * side.x, away.y - along * side.y) <= margin)
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_cf_counter_ignores (const GstCfCounter *self, const CfRect *box)
{
  for (guint i = 0; i < self->zones->len; i++) {
    const GstCfZone *zone = self->zones->pdata[i];

    if (zone->ignore &&
        contains (zone, keep_in_frame (self, find_anchor (self, box))))
      return TRUE;
  }
  return FALSE;
}

/* Returns the distance of @point from the line from @a to @b, times that line's
 * length. It is positive above a line that runs from left to right. */
static gdouble
find_side (GstCfPoint a, GstCfPoint b, GstCfPoint point)
{
  return (b.y - a.y) * (point.x - a.x) - (b.x - a.x) * (point.y - a.y);
}

/* The first side of an unconfirmed object is kept, so that an early crossing
 * counts once the object is confirmed. */
static void
watch_line (GstCfCounter *self, guint index, GstCfObject *object,
    GstCfPoint anchor, gdouble margin)
{
  const GstCfZone *line = self->lines->pdata[index];
  Notes *notes = object->data;
  Passage *passage = &notes->passages[index];
  GstCfPoint a = line->corners[0], b = line->corners[1], last = notes->anchor;
  gdouble offset = find_side (a, b, anchor);
  gint8 side = offset > 0 ? 1 : -1;

  if ((find_side (a, b, last) > 0) != (offset > 0))
    passage->went_through =
        find_side (last, anchor, a) * find_side (last, anchor, b) <= 0;
  if (side == passage->side || (passage->side && !object->id) ||
      fabs (offset) <= margin * hypot (b.x - a.x, b.y - a.y))
    return;

  if (passage->side && passage->went_through) {
    GstCfTally *tally = &self->line_tallies[index];

    count_one (side > 0 ? &tally->in : &tally->out);
    self->announce (side > 0 ? "in" : "out", line, object, self->owner);
  }
  *passage = (Passage){ side };
}

static void
leave_zone (GstCfCounter *self, guint index, GstCfObject *object)
{
  Notes *notes = object->data;

  if (GST_CLOCK_TIME_IS_VALID (notes->entered[index]))
    self->announce ("leave", self->zones->pdata[index], object, self->owner);
  notes->entered[index] = GST_CLOCK_TIME_NONE;
}

/* The margin lies outside the zone, so that a narrow zone can be entered. */
static void
watch_zone (GstCfCounter *self, guint index, GstCfObject *object,
    GstCfPoint anchor, gdouble margin)
{
  const GstCfZone *zone = self->zones->pdata[index];
  Notes *notes = object->data;
  gboolean was_inside = GST_CLOCK_TIME_IS_VALID (notes->entered[index]);

  if (zone->ignore || contains (zone, anchor) == was_inside)
    return;
  if (!was_inside) {
    notes->entered[index] = object->age;
    count_one (&self->zone_tallies[index].in);
    self->announce ("enter", zone, object, self->owner);
  } else if (!is_near_outline (zone, anchor, margin)) {
    leave_zone (self, index, object);
  }
}

/* The first point follows the anchor, and is left behind now and then. */
static void
extend_trail (Notes *notes, GstClockTime age)
{
  GstCfTrail *trail = &notes->trail;

  if (trail->count < 2 || age - notes->trail_age >= TRAIL_STEP) {
    memmove (trail->points + 1, trail->points,
        sizeof trail->points - sizeof *trail->points);
    trail->count = MIN (trail->count + 1, GST_CF_TRAIL_POINTS);
    notes->trail_age = age;
  }
  trail->points[0][0] = notes->anchor.x;
  trail->points[0][1] = notes->anchor.y;
}

static Notes *
new_notes (GstCfPoint anchor)
{
  Notes *notes = g_new0 (Notes, 1);

  notes->anchor = anchor;
  for (int i = 0; i < GST_CF_MAX_ENTRIES; i++)
    notes->entered[i] = GST_CLOCK_TIME_NONE;
  return notes;
}

static void
watch_object (GstCfCounter *self, GstCfObject *object)
{
  GstCfPoint anchor = find_anchor (self, &object->box);
  gdouble margin =
      MAX (MARGIN * MIN (object->box.width, object->box.height), MIN_MARGIN);
  Notes *notes = object->data ? object->data : new_notes (anchor);

  object->data = notes;
  if (object->id && !notes->is_counted) {
    notes->is_counted = TRUE;
    count_one (&self->total);
  }
  for (guint i = 0; i < self->lines->len; i++)
    watch_line (self, i, object, anchor, margin);
  for (guint i = 0; object->id && i < self->zones->len; i++)
    watch_zone (self, i, object, keep_in_frame (self, anchor), margin);
  notes->anchor = anchor;
  extend_trail (notes, object->age);
}

/* Nothing is counted on a prediction. An object that crosses a line unseen is
 * counted when it is seen on the other side. */
void
gst_cf_counter_update (GstCfCounter *self, const GPtrArray *objects)
{
  for (guint i = 0; i < objects->len; i++) {
    GstCfObject *object = objects->pdata[i];

    if (object->sight == GST_CF_OBJECT_SEEN)
      watch_object (self, object);
  }
}

void
gst_cf_counter_survey (GstCfCounter *self, const GPtrArray *objects)
{
  for (guint k = 0; k < self->zones->len; k++) {
    GstCfTally *tally = &self->zone_tallies[k];

    *tally = (GstCfTally){ tally->in };
    for (guint i = 0; i < objects->len; i++) {
      const GstCfObject *object = objects->pdata[i];
      GstClockTime entered = ((const Notes *) object->data)->entered[k];

      /* A stay is only known to have lasted until the object was last seen. */
      if (GST_CLOCK_TIME_IS_VALID (entered)) {
        tally->count++;
        tally->dwell =
            MAX (tally->dwell, object->age - object->unseen - entered);
      }
    }
  }
}

void
gst_cf_counter_forget (GstCfCounter *self, GstCfObject *object)
{
  for (guint i = 0; i < self->zones->len; i++)
    leave_zone (self, i, object);
  g_clear_pointer (&object->data, g_free);
}

const GstCfTrail *
gst_cf_counter_get_trail (const GstCfObject *object)
{
  return &((const Notes *) object->data)->trail;
}

/* Sets the index that each of @places has among the @others, or -1. */
static void
match_names (const GPtrArray *places, const GPtrArray *others, int *indices)
{
  for (guint i = 0; i < GST_CF_MAX_ENTRIES; i++) {
    const GstCfZone *place =
        places && i < places->len ? places->pdata[i] : NULL;
    int index =
        place && !place->ignore ? gst_cf_zones_find (others, place->name) : -1;

    indices[i] = index >= 0 && !((GstCfZone *) others->pdata[index])->ignore
        ? index
        : -1;
  }
}

static void
move_tallies (GstCfTally *tallies, const int *origins)
{
  GstCfTally old[GST_CF_MAX_ENTRIES];

  memcpy (old, tallies, sizeof old);
  for (int i = 0; i < GST_CF_MAX_ENTRIES; i++)
    tallies[i] = origins[i] >= 0 ? old[origins[i]] : (GstCfTally){ 0 };
}

static void
replace_zones (GstCfCounter *self, GPtrArray *zones, const GPtrArray *objects)
{
  int origins[GST_CF_MAX_ENTRIES], heirs[GST_CF_MAX_ENTRIES];

  match_names (zones, self->zones, origins);
  match_names (self->zones, zones, heirs);
  for (guint i = 0; i < objects->len; i++) {
    GstCfObject *object = objects->pdata[i];
    Notes *notes = object->data, old = *notes;

    for (guint k = 0; k < self->zones->len; k++) {
      if (heirs[k] < 0)
        leave_zone (self, k, object);
    }
    for (int k = 0; k < GST_CF_MAX_ENTRIES; k++)
      notes->entered[k] =
          origins[k] >= 0 ? old.entered[origins[k]] : GST_CLOCK_TIME_NONE;
  }
  move_tallies (self->zone_tallies, origins);
  g_clear_pointer (&self->zones, g_ptr_array_unref);
  self->zones = g_ptr_array_ref (zones);
}

/* An object that a line is moved over has not crossed it. */
static void
replace_lines (GstCfCounter *self, GPtrArray *lines, const GPtrArray *objects)
{
  int origins[GST_CF_MAX_ENTRIES];

  match_names (lines, self->lines, origins);
  move_tallies (self->line_tallies, origins);
  for (guint k = 0; k < lines->len; k++) {
    if (origins[k] >= 0 &&
        !g_bytes_equal (((GstCfZone *) lines->pdata[k])->shape,
            ((GstCfZone *) self->lines->pdata[origins[k]])->shape))
      origins[k] = -1;
  }
  for (guint i = 0; i < objects->len; i++) {
    Notes *notes = ((GstCfObject *) objects->pdata[i])->data, old = *notes;

    for (int k = 0; k < GST_CF_MAX_ENTRIES; k++)
      notes->passages[k] =
          origins[k] >= 0 ? old.passages[origins[k]] : (Passage){ 0 };
  }
  g_clear_pointer (&self->lines, g_ptr_array_unref);
  self->lines = g_ptr_array_ref (lines);
}

static void
resize_notes (Notes *notes, gdouble x_factor, gdouble y_factor)
{
  notes->anchor.x *= x_factor;
  notes->anchor.y *= y_factor;
  for (int i = 0; i < notes->trail.count; i++) {
    notes->trail.points[i][0] *= x_factor;
    notes->trail.points[i][1] *= y_factor;
  }
}

void
gst_cf_counter_configure (GstCfCounter *self, GPtrArray *zones,
    GPtrArray *lines, int width, int height, const GPtrArray *objects)
{
  if (zones != self->zones)
    replace_zones (self, zones, objects);
  if (lines != self->lines)
    replace_lines (self, lines, objects);
  for (guint i = 0; i < objects->len; i++)
    resize_notes (((GstCfObject *) objects->pdata[i])->data,
        (gdouble) width / self->width, (gdouble) height / self->height);
  self->width = width;
  self->height = height;
}
