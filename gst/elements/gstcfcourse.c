/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfcourse.h"

#include <math.h>

/* These are standard deviations, as fractions of the object's scale. */
#define CENTER_NOISE 0.1
#define SIZE_NOISE 0.2
/* The speed changes by this much in a second. For a fast object, it is a
 * fraction of the speed instead. */
#define ACCELERATION 0.3
/* A new object's first step is this vague, and no prediction is vaguer. */
#define MAX_DEVIATION 1.0

/* The estimated size follows the boxes with this time constant, in seconds. A
 * blob that shrinks is often only being hidden, so it has a longer one. */
#define SIZE_SECONDS 0.5
#define SHRINK_SECONDS 2.0
/* A box is a surprise if it is more standard deviations away than the first of
 * these. Beyond the second, it is not looked at. */
#define SURPRISE 3
#define REACH 4
/* A vague prediction adds at most this cost, so that it can still be paired. */
#define MAX_VAGUENESS_COST 3

static gdouble
square (gdouble x)
{
  return x * x;
}

static void
read_side (const CfRect *box, int axis, gdouble *center, gdouble *size)
{
  *size = axis ? box->height : box->width;
  *center = (axis ? box->y : box->x) + *size / 2;
}

gdouble
gst_cf_course_get_scale (const GstCfCourse *self)
{
  return sqrt (self->axis[0].size * self->axis[1].size);
}

/* Boxes have whole pixels, which matters for the smallest objects. */
static gdouble
get_box_variance (const GstCfCourse *self)
{
  return square (CENTER_NOISE) * self->axis[0].size * self->axis[1].size + 1;
}

void
gst_cf_course_start (GstCfCourse *self, const CfRect *box)
{
  *self = (GstCfCourse){ 0 };
  for (int i = 0; i < 2; i++)
    read_side (box, i, &self->axis[i].center, &self->axis[i].size);
  for (int i = 0; i < 2; i++)
    self->axis[i].center_variance = get_box_variance (self);
}

void
gst_cf_course_predict (GstCfCourse *self, gdouble seconds)
{
  gdouble scale = gst_cf_course_get_scale (self);
  gdouble noise = square (ACCELERATION) *
      (square (scale) + square (self->axis[0].speed) +
          square (self->axis[1].speed));
  gdouble limit = square (MAX_DEVIATION * scale) + get_box_variance (self);

  for (GstCfCourseAxis *axis = self->axis; axis < self->axis + 2; axis++) {
    if (!self->has_moved)
      axis->speed_variance = square (MAX_DEVIATION * scale / seconds);
    axis->center += axis->speed * seconds;
    axis->center_variance += seconds *
        (2 * axis->covariance +
            seconds * (axis->speed_variance + seconds * noise / 3));
    axis->covariance += seconds * (axis->speed_variance + seconds * noise / 2);
    axis->speed_variance += seconds * noise;

    gdouble shrink = MIN (limit / axis->center_variance, 1);
    axis->center_variance *= shrink;
    axis->covariance *= shrink;
    axis->speed_variance *= shrink;
  }
  self->has_moved = TRUE;
}

/* A box of the wrong size shows only a part of the object, or something more.
 * Its centre may then be off by half the difference. */
static gdouble
get_center_variance (
    const GstCfCourseAxis *axis, gdouble box_variance, gdouble size)
{
  return axis->center_variance + box_variance +
      square ((size - axis->size) / 2);
}

/* The object has turned or stopped by itself, so its old speed is worthless. */
static void
admit_surprise (GstCfCourseAxis *axis, gdouble error, gdouble seconds)
{
  axis->center_variance += square (error);
  axis->covariance += square (error) / seconds;
  axis->speed_variance += square (error / seconds);
}

static void
correct_axis (GstCfCourseAxis *axis, gdouble error, gdouble variance)
{
  gdouble center_gain = axis->center_variance / variance;
  gdouble speed_gain = axis->covariance / variance;

  axis->center += center_gain * error;
  axis->speed += speed_gain * error;
  axis->speed_variance -= speed_gain * axis->covariance;
  axis->covariance *= 1 - center_gain;
  axis->center_variance *= 1 - center_gain;
}

/* When a blob goes behind something, only one of its two sides moves with the
 * object. So the side that is nearer to its prediction stands for the blob. */
void
gst_cf_course_correct (
    GstCfCourse *self, const CfRect *box, gboolean is_blob, gdouble seconds)
{
  gdouble box_variance = get_box_variance (self), center, size;

  for (int i = 0; i < 2; i++) {
    GstCfCourseAxis *axis = &self->axis[i];

    read_side (box, i, &center, &size);
    gdouble error = center - axis->center, growth = size - axis->size;
    gdouble side = !is_blob ? 0 : error * growth > 0 ? -0.5 : 0.5;
    gdouble lag = is_blob && growth < 0 ? SHRINK_SECONDS : SIZE_SECONDS;

    error += side * growth;
    if (square (error) >
        square (SURPRISE) * get_center_variance (axis, box_variance, size))
      admit_surprise (axis, error, seconds);
    correct_axis (axis, error, get_center_variance (axis, box_variance, size));

    growth *= seconds / (seconds + lag);
    axis->size += growth;
    axis->center -= side * growth;
  }
}

gdouble
gst_cf_course_get_place_cost (const GstCfCourse *self, const CfRect *box)
{
  gdouble box_variance = get_box_variance (self), center, size;
  gdouble vagueness = 1, errors = 0;

  for (int i = 0; i < 2; i++) {
    const GstCfCourseAxis *axis = &self->axis[i];

    read_side (box, i, &center, &size);
    gdouble variance = get_center_variance (axis, box_variance, size);
    vagueness *= variance / box_variance;
    errors += square (center - axis->center) / variance;
  }
  return MIN (log (vagueness) / 2, MAX_VAGUENESS_COST) + errors / 2;
}

gdouble
gst_cf_course_get_size_cost (const GstCfCourse *self, const CfRect *box)
{
  return (square (log (box->width / self->axis[0].size)) +
             square (log (box->height / self->axis[1].size))) /
      (2 * square (SIZE_NOISE));
}

gdouble
gst_cf_course_get_reach (const GstCfCourse *self, int axis)
{
  return self->axis[axis].size +
      REACH * sqrt (self->axis[axis].center_variance);
}

static int
to_pixels (gdouble value)
{
  return lrint (CLAMP (value, G_MININT / 2, G_MAXINT / 2));
}

CfRect
gst_cf_course_get_box (const GstCfCourse *self)
{
  const GstCfCourseAxis *x = &self->axis[0], *y = &self->axis[1];

  return (CfRect){ to_pixels (x->center - x->size / 2),
    to_pixels (y->center - y->size / 2), MAX (to_pixels (x->size), 1),
    MAX (to_pixels (y->size), 1) };
}

void
gst_cf_course_resize (GstCfCourse *self, const gdouble factors[2])
{
  for (int i = 0; i < 2; i++) {
    GstCfCourseAxis *axis = &self->axis[i];

    axis->center *= factors[i];
    axis->size *= factors[i];
    axis->speed *= factors[i];
    axis->center_variance *= square (factors[i]);
    axis->covariance *= square (factors[i]);
    axis->speed_variance *= square (factors[i]);
  }
}
