/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A course estimates where an object is, how large it is and how fast it moves.
 * Each axis has a constant-velocity Kalman filter that runs in seconds. All its
 * noise is relative to the object's size, so the same constants suit any frame
 * rate and resolution. */
#pragma once

#include "kernels/core/image.h"

#include <glib.h>

typedef struct {
  gdouble center, size; /* They are in pixels. */
  gdouble speed; /* It is in pixels per second. */
  gdouble center_variance, covariance, speed_variance;
} GstCfCourseAxis;

typedef struct {
  GstCfCourseAxis axis[2]; /* The first is x, and the second is y. */
  gboolean has_moved; /* It has been predicted at least once. */
} GstCfCourse;

void gst_cf_course_start (GstCfCourse *course, const CfRect *box);
void gst_cf_course_predict (GstCfCourse *course, gdouble seconds);
/* @is_blob says that @box may hold only a part of the object. @seconds have
 * passed since the last correction. */
void gst_cf_course_correct (
    GstCfCourse *course, const CfRect *box, gboolean is_blob, gdouble seconds);

/* These return the negative log-likelihoods of the centre and of the size of
 * @box. Both are 0 for a perfect match with a certain prediction. */
gdouble gst_cf_course_get_place_cost (
    const GstCfCourse *course, const CfRect *box);
gdouble gst_cf_course_get_size_cost (
    const GstCfCourse *course, const CfRect *box);

/* Returns how far from the predicted centre a box's centre may be. */
gdouble gst_cf_course_get_reach (const GstCfCourse *course, int axis);
/* Returns the side of a square with the object's area. */
gdouble gst_cf_course_get_scale (const GstCfCourse *course);
CfRect gst_cf_course_get_box (const GstCfCourse *course);

/* Follows a resize of the frame by @factors, for x and for y. */
void gst_cf_course_resize (GstCfCourse *course, const gdouble factors[2]);
