/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The counter notices when objects cross lines, and when they enter and leave
 * zones. It keeps the totals, and a trail for each object. */
#pragma once

#include "gst/analysis/gstcfentries.h"
#include "gst/analysis/gstcfzones.h"
#include "gst/elements/gstcftracker.h"

#define GST_CF_TRAIL_POINTS 16

typedef enum {
  GST_CF_ANCHOR_BOTTOM,
  GST_CF_ANCHOR_CENTER,
} GstCfAnchor;

/* These are the last places of an object's anchor. The newest is first. */
typedef struct {
  int count;
  float points[GST_CF_TRAIL_POINTS][2];
} GstCfTrail;

typedef struct {
  gint in, out; /* For a zone, @in is the number of entries. */
  /* These describe the objects that are inside a zone now. */
  gint count;
  GstClockTime dwell;
} GstCfTally;

typedef struct {
  /* The owner sets these. @announce gets the event's name, such as "in". */
  GstCfAnchor anchor;
  void (*announce) (const char *event, const GstCfZone *place,
      const GstCfObject *object, gpointer owner);
  gpointer owner;

  GPtrArray *zones, *lines;
  /* These have the indices of @zones and of @lines. */
  GstCfTally zone_tallies[GST_CF_MAX_ENTRIES], line_tallies[GST_CF_MAX_ENTRIES];
  gint total; /* This many objects have been confirmed. */

  /*< private >*/
  int width, height;
} GstCfCounter;

/* In these functions, @objects is the tracker's array of GstCfObject. The
 * counter keeps its notes in their @data. */

void gst_cf_counter_clear (GstCfCounter *counter);

/* Sets the zones and lines for frames of this size. Those that keep their names
 * keep their totals. Objects leave the zones that are gone. */
void gst_cf_counter_configure (GstCfCounter *counter, GPtrArray *zones,
    GPtrArray *lines, int width, int height, const GPtrArray *objects);

void gst_cf_counter_zero_totals (GstCfCounter *counter);

/* Returns whether the anchor of @box lies in an ignored zone. */
gboolean gst_cf_counter_ignores (
    const GstCfCounter *counter, const CfRect *box);

/* Call this after each update of the tracker. */
void gst_cf_counter_update (GstCfCounter *counter, const GPtrArray *objects);

/* Brings the zones' @count and @dwell up to date. */
void gst_cf_counter_survey (GstCfCounter *counter, const GPtrArray *objects);

/* Makes @object leave its zones, and frees the notes on it. */
void gst_cf_counter_forget (GstCfCounter *counter, GstCfObject *object);

const GstCfTrail *gst_cf_counter_get_trail (const GstCfObject *object);
