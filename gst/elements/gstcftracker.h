/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tracker decides which region of a frame belongs to which object. It
 * predicts each object's course, and pairs objects with regions in the order of
 * their likelihood. */
#pragma once

#include "gst/analysis/gstcfregions.h"
#include "gst/elements/gstcfcourse.h"

/* These limits bound the time for a frame, and the memory. */
#define GST_CF_MAX_TRACKED_REGIONS 1024
#define GST_CF_MAX_OBJECTS 2048

typedef enum {
  GST_CF_OBJECT_HIDDEN,
  GST_CF_OBJECT_SEEN,
  /* It has run into another object, and one region covers both. */
  GST_CF_OBJECT_MERGED,
} GstCfSight;

typedef struct {
  gint id; /* It is 0 until the object is confirmed. */
  GstCfSight sight;
  GstCfCourse course;
  /* These are from its last region. The box of a merged object is predicted. */
  CfRect box;
  gboolean is_blob; /* The region had no score. */
  GQuark label;
  gdouble score;
  GstClockTime age, unseen;
  gpointer data; /* It belongs to the tracker's owner. */

  /*< private >*/
  gint n_sightings;
  gint region; /* The index of its region in this frame, or -1. */
} GstCfObject;

typedef struct {
  /* The owner sets these. @forget is called just before an object is freed. */
  gdouble min_score, max_lost;
  void (*forget) (GstCfObject *object, gpointer owner);
  gpointer owner;

  GPtrArray *objects; /* The items are GstCfObject, and the oldest is first. */

  /*< private >*/
  gint last_id;
  GstClockTime last_step;
  GArray *spots, *pairs;
} GstCfTracker;

void gst_cf_tracker_init (GstCfTracker *tracker);
void gst_cf_tracker_clear (GstCfTracker *tracker);

/* Forgets all objects. Their ids are not used again. */
void gst_cf_tracker_forget (GstCfTracker *tracker);

/* Follows a resize of the frame by @factors, for x and for y. */
void gst_cf_tracker_resize (GstCfTracker *tracker, const gdouble factors[2]);

/* Follows the @regions of a frame that comes @step after the last, and sets
 * their @track. There may be up to GST_CF_MAX_TRACKED_REGIONS of them, and
 * @step is above 0. */
void gst_cf_tracker_update (
    GstCfTracker *tracker, GArray *regions, GstClockTime step);
