/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file draws zones, with their outlines and labels. */
#include "gst/drawing/gstcfdraw.h"

#include <math.h>

#define ZONE 0xffffffff
#define IGNORED 0xff8a929e

/* A polygon need not reach the top left of its @bounds, and a label there would
 * look detached. Returns the part of @bounds to the right of its highest
 * corner. */
static CfRect
from_top_corner (CfRect bounds, const GstCfPoint *corners, int n_corners)
{
  int right = bounds.x + bounds.width;
  GstCfPoint top = corners[0];

  for (int i = 1; i < n_corners; i++) {
    if (corners[i].y < top.y || (corners[i].y == top.y && corners[i].x < top.x))
      top = corners[i];
  }
  bounds.x = lrint (CLAMP (top.x, bounds.x, right - 1));
  bounds.width = right - bounds.x;
  return bounds;
}

void
gst_cf_keep_off_clocks (GstCfCanvas *canvas, const GstCfReportMeta *meta)
{
  const GPtrArray *zones = meta->report->zones;

  for (guint i = 0; i < zones->len; i++) {
    const GstCfZone *zone = zones->pdata[i];

    if (!zone->ignore)
      continue;

    g_autoptr (GArray) outline =
        gst_cf_report_move_outline (meta, zone->corners, zone->n_corners);
    CfRect bounds = gst_cf_canvas_bound (
        canvas, (const GstCfPoint *) outline->data, outline->len);
    if (bounds.width > 0 && bounds.height > 0 &&
        bounds.height <= canvas->height / 5)
      gst_cf_canvas_take (canvas, bounds);
  }
}

/* One zone of one analyser. */
typedef struct {
  const GstCfReportMeta *meta;
  const GstCfZone *zone;
  const GstStructure *fields; /* It is NULL if the zone is ignored. */
  gboolean is_drawn;
} Entry;

/* The combined results of all analysers that share a zone. */
typedef struct {
  const char *label;
  gboolean is_in_alarm;
  GstCfReadings readings;
} Findings;

static void
list_zones (const GstCfReportMeta *meta, GArray *entries)
{
  const GPtrArray *zones = meta->report->zones;
  const GValue *results =
      gst_structure_get_value (meta->report->results, "zones");

  for (guint i = 0, n_measured = 0; i < zones->len; i++) {
    Entry entry = { meta, zones->pdata[i] };

    if (!entry.zone->ignore)
      entry.fields = gst_value_get_structure (
          gst_value_array_get_value (results, n_measured++));
    g_array_append_val (entries, entry);
  }
}

/* Returns whether two analysers' zones have the same name, and corners that lie
 * within one pixel of each other in the current frame. */
static gboolean
are_one_zone (const Entry *a, const Entry *b)
{
  if (a->meta == b->meta || !g_str_equal (a->zone->name, b->zone->name) ||
      a->zone->ignore != b->zone->ignore ||
      a->zone->n_corners != b->zone->n_corners)
    return FALSE;

  for (int i = 0; i < a->zone->n_corners; i++) {
    GstCfPoint of_a = gst_cf_report_move_point (a->meta, a->zone->corners[i]);
    GstCfPoint of_b = gst_cf_report_move_point (b->meta, b->zone->corners[i]);

    if (fabs (of_a.x - of_b.x) > 1 || fabs (of_a.y - of_b.y) > 1)
      return FALSE;
  }
  return TRUE;
}

static void
add_findings (Findings *findings, Entry *entry)
{
  const GstCfReport *report = entry->meta->report;

  entry->is_drawn = TRUE;
  if (!findings->label)
    findings->label = entry->zone->label;
  findings->is_in_alarm |= gst_cf_report_has_alarm (report, entry->zone);
  if (entry->fields)
    gst_cf_readings_add_zone (&findings->readings, report, entry->fields);
}

static void
label_zone (GstCfCanvas *canvas, const GstCfZone *zone,
    const Findings *findings, CfRect subject)
{
  guint32 pale = findings->is_in_alarm ? GST_CF_WHITE : GST_CF_PALE;
  GstCfWord words[3 * GST_CF_MAX_READINGS + 2], *next = words;

  *next++ = (GstCfWord){ findings->label ? findings->label : zone->name,
    zone->ignore ? pale : GST_CF_WHITE };
  for (int i = 0; i < findings->readings.count; i++) {
    const GstCfReading *reading = &findings->readings.reading[i];

    *next++ = (GstCfWord){ reading->name, pale };
    *next++ = (GstCfWord){ reading->number, GST_CF_WHITE, TRUE };
    *next++ = (GstCfWord){ reading->unit, pale };
  }
  *next = (GstCfWord){ NULL };
  gst_cf_canvas_add_label (canvas, words, subject,
      findings->is_in_alarm ? GST_CF_ALARM : GST_CF_PANEL);
}

static void
draw_zone (GstCfCanvas *canvas, const Entry *entry, const Findings *findings)
{
  const GstCfZone *zone = entry->zone;
  g_autoptr (GArray) outline =
      gst_cf_report_move_outline (entry->meta, zone->corners, zone->n_corners);
  const GstCfPoint *corners = (const GstCfPoint *) outline->data;
  CfRect bounds = gst_cf_canvas_bound (canvas, corners, outline->len);
  gboolean alarmed = findings->is_in_alarm;

  if (bounds.width > 0 && bounds.height > 0) {
    gst_cf_canvas_add_outline (canvas, corners, outline->len,
        canvas->stroke * (alarmed ? 2 : 1),
        alarmed            ? GST_CF_ALARM
            : zone->ignore ? IGNORED
                           : ZONE,
        alarmed ? GST_CF_WHITE : GST_CF_RIM);
    if (!zone->ignore || findings->label)
      label_zone (canvas, zone, findings,
          from_top_corner (bounds, corners, outline->len));
  }
}

void
gst_cf_draw_zones (GstCfCanvas *canvas, const GstCfReports *reports)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (Entry));

  for (int i = 0; i < reports->count; i++)
    list_zones (reports->meta[i], list);

  Entry *entries = (Entry *) list->data;
  for (guint i = 0; i < list->len; i++) {
    Findings findings = { 0 };

    if (entries[i].is_drawn)
      continue;
    add_findings (&findings, &entries[i]);
    for (guint k = i + 1; k < list->len; k++) {
      if (are_one_zone (&entries[i], &entries[k]))
        add_findings (&findings, &entries[k]);
    }
    draw_zone (canvas, &entries[i], &findings);
  }
}
