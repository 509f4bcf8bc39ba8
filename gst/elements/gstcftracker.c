/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcftracker.h"

#include <math.h>

/* An object is confirmed once it has been seen in this many frames in a row. */
#define MIN_SIGHTINGS 3
/* An unconfirmed object outlasts frames without any region for this long,
 * because some detectors skip frames. */
#define MAX_SKIP (GST_SECOND / 4)
/* A step is a gap in the stream if it is this many times the previous one. */
#define GAP_FACTOR 4

/* Costs are negative log-likelihoods. A pair must cost less than this. */
#define MAX_COST 7
/* An object that was hidden in the last frame is likely to be hidden still. */
#define HIDDEN_COST 2
/* An object that stops or turns abruptly is still near its last box. */
#define TURN_COST 5.5
/* A blob changes its size whenever something hides or joins a part of it. */
#define MAX_BLOB_SIZE_COST 1
/* Detectors confuse similar classes, so another label only adds to the cost. */
#define OTHER_LABEL_COST 3

/* A blob is a scrap if the object's last box was this many times as large. */
#define SCRAP_FACTOR 4

/* Each object competes for this many regions, which are its likeliest. */
#define MAX_CHOICES 6
/* Objects in one region stay apart if their speeds differ by this many times
 * their scale per second. Others are taken for pieces of one object. */
#define MIN_PASSING_SPEED 0.5

/* A spot is a region's centre. The spots are sorted from left to right. */
typedef struct {
  gdouble x, y;
  gint region;
  GstCfObject *object; /* The region belongs to this object, or to none. */
} Spot;

typedef struct {
  gdouble cost;
  gint object, spot;
} Pair;

void
gst_cf_tracker_init (GstCfTracker *self)
{
  self->objects = g_ptr_array_new ();
  self->spots = g_array_new (FALSE, FALSE, sizeof (Spot));
  self->pairs = g_array_new (FALSE, FALSE, sizeof (Pair));
}

static void
free_object (GstCfTracker *self, GstCfObject *object)
{
  self->forget (object, self->owner);
  g_free (object);
}

void
gst_cf_tracker_forget (GstCfTracker *self)
{
  for (guint i = 0; i < self->objects->len; i++)
    free_object (self, self->objects->pdata[i]);
  g_ptr_array_set_size (self->objects, 0);
  self->last_step = 0;
}

void
gst_cf_tracker_clear (GstCfTracker *self)
{
  gst_cf_tracker_forget (self);
  g_ptr_array_unref (self->objects);
  g_array_unref (self->spots);
  g_array_unref (self->pairs);
}

void
gst_cf_tracker_resize (GstCfTracker *self, const gdouble factors[2])
{
  for (guint i = 0; i < self->objects->len; i++) {
    GstCfObject *object = self->objects->pdata[i];

    gst_cf_course_resize (&object->course, factors);
    object->box = gst_cf_course_get_box (&object->course);
  }
}

static gdouble
to_seconds (GstClockTime time)
{
  return (gdouble) time / GST_SECOND;
}

/* The usual time between two frames does not count as unseen, so an object that
 * is in every frame keeps its id at any frame rate. */
static void
advance (GstCfTracker *self, GstClockTime step)
{
  GstClockTime usual = self->last_step && step / GAP_FACTOR > self->last_step
      ? self->last_step
      : step;
  gboolean had_regions = self->spots->len > 0;
  guint n_kept = 0;

  for (guint i = 0; i < self->objects->len; i++) {
    GstCfObject *object = self->objects->pdata[i];
    gboolean was_false = !object->id && object->sight == GST_CF_OBJECT_HIDDEN &&
        (had_regions || object->unseen > MAX_SKIP);

    object->age += step;
    object->unseen += step;
    if (was_false || to_seconds (object->unseen - usual) > self->max_lost) {
      free_object (self, object);
      continue;
    }
    gst_cf_course_predict (&object->course, to_seconds (step));
    object->sight = GST_CF_OBJECT_HIDDEN;
    object->region = -1;
    self->objects->pdata[n_kept++] = object;
  }
  g_ptr_array_set_size (self->objects, n_kept);
  self->last_step = step;
}

static int
compare_spots (gconstpointer a, gconstpointer b)
{
  gdouble difference = ((const Spot *) a)->x - ((const Spot *) b)->x;

  return (difference > 0) - (difference < 0);
}

static void
list_spots (GArray *spots, const GArray *regions)
{
  g_array_set_size (spots, regions->len);
  for (guint i = 0; i < regions->len; i++) {
    const CfRect *box = &g_array_index (regions, GstCfRegion, i).box;

    g_array_index (spots, Spot, i) =
        (Spot){ box->x + box->width / 2.0, box->y + box->height / 2.0, i };
  }
  g_array_sort (spots, compare_spots);
}

/* Returns the index of the first spot that is not to the left of @x. */
static guint
find_spot (const GArray *spots, gdouble x)
{
  guint low = 0, high = spots->len;

  while (low < high) {
    guint middle = (low + high) / 2;

    if (g_array_index (spots, Spot, middle).x < x)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static gdouble
get_score (const GstCfRegion *region)
{
  return region->score >= 0 ? region->score : 1;
}

/* Keeps the cheapest MAX_CHOICES pairs in order, and returns their number. */
static int
add_choice (Pair *choices, int count, Pair pair)
{
  int place = count;

  for (; place > 0 && pair.cost < choices[place - 1].cost; place--)
    choices[place] = choices[place - 1];
  choices[place] = pair;
  return MIN (count + 1, MAX_CHOICES);
}

/* A region with a score comes from a detector, and stands for one object. Any
 * other is taken for a blob, which may be a part of one, or several. */
static gboolean
is_blob (const GstCfRegion *region)
{
  return region->score < 0;
}

/* Returns whether the intersection is more than a third of the union. */
static gboolean
overlap_well (const CfRect *a, const CfRect *b)
{
  gdouble width = MIN ((gdouble) a->x + a->width, (gdouble) b->x + b->width) -
      MAX (a->x, b->x);
  gdouble height =
      MIN ((gdouble) a->y + a->height, (gdouble) b->y + b->height) -
      MAX (a->y, b->y);

  return width > 0 &&
      4 * width * height >
      (gdouble) a->width * a->height + (gdouble) b->width * b->height;
}

static gdouble
get_cost (const GstCfTracker *self, const GstCfObject *object,
    const GstCfRegion *region)
{
  gdouble place = gst_cf_course_get_place_cost (&object->course, &region->box);

  if (object->unseen > self->last_step)
    place += HIDDEN_COST;
  else if (place > TURN_COST && overlap_well (&object->box, &region->box))
    place = TURN_COST;
  if (place >= MAX_COST)
    return place;

  gdouble size = gst_cf_course_get_size_cost (&object->course, &region->box);
  return place + (is_blob (region) ? MIN (size, MAX_BLOB_SIZE_COST) : size) +
      (region->label != object->label ? OTHER_LABEL_COST : 0);
}

static gboolean
is_scrap (const GstCfObject *object, const GstCfRegion *region)
{
  return is_blob (region) &&
      (gdouble) SCRAP_FACTOR * region->box.width * region->box.height <
      (gdouble) object->box.width * object->box.height;
}

/* Confirmed objects choose before the others, and regions with a low score are
 * chosen last, as in ByteTrack. A scrap fits anywhere within the object's box,
 * so it must wait, or it would take the id when a blob splits. */
static void
list_choices (GstCfTracker *self, int index, const GstCfRegion *regions)
{
  const GstCfObject *object = self->objects->pdata[index];
  const GstCfCourse *course = &object->course;
  gdouble x = course->axis[0].center, y = course->axis[1].center;
  gdouble reach_x = gst_cf_course_get_reach (course, 0),
          reach_y = gst_cf_course_get_reach (course, 1);
  const Spot *spots = (Spot *) self->spots->data;
  Pair choices[MAX_CHOICES + 1];
  int count = 0;

  for (guint i = find_spot (self->spots, x - reach_x);
       i < self->spots->len && spots[i].x <= x + reach_x; i++) {
    if (fabs (spots[i].y - y) > reach_y)
      continue;

    const GstCfRegion *region = &regions[spots[i].region];
    gdouble cost = get_cost (self, object, region);
    int turn = is_scrap (object, region) + 2 * !object->id +
        4 * (get_score (region) < self->min_score);

    if (cost < MAX_COST)
      count = add_choice (
          choices, count, (Pair){ cost + turn * MAX_COST, index, i });
  }
  g_array_append_vals (self->pairs, choices, count);
}

static int
compare_pairs (gconstpointer a, gconstpointer b)
{
  gdouble difference = ((const Pair *) a)->cost - ((const Pair *) b)->cost;

  return (difference > 0) - (difference < 0);
}

static void
pair_up (GstCfTracker *self, const GstCfRegion *regions)
{
  g_array_set_size (self->pairs, 0);
  for (guint i = 0; i < self->objects->len; i++)
    list_choices (self, i, regions);
  g_array_sort (self->pairs, compare_pairs);

  for (guint i = 0; i < self->pairs->len; i++) {
    const Pair *pair = &g_array_index (self->pairs, Pair, i);
    GstCfObject *object = self->objects->pdata[pair->object];
    Spot *spot = &g_array_index (self->spots, Spot, pair->spot);

    if (object->region < 0 && !spot->object) {
      spot->object = object;
      object->region = spot->region;
      object->sight = GST_CF_OBJECT_SEEN;
    }
  }
}

static gboolean
covers (const CfRect *box, const GstCfCourse *course)
{
  gdouble x = course->axis[0].center - box->x,
          y = course->axis[1].center - box->y;

  return x >= 0 && x <= box->width && y >= 0 && y <= box->height;
}

static gboolean
are_passing (const GstCfCourse *a, const GstCfCourse *b)
{
  return hypot (a->axis[0].speed - b->axis[0].speed,
             a->axis[1].speed - b->axis[1].speed) > MIN_PASSING_SPEED *
      MAX (gst_cf_course_get_scale (a), gst_cf_course_get_scale (b));
}

/* Blobs that touch become one region, which says little about where each of
 * them is. They keep their own courses until they part. */
static void
find_merge (GstCfTracker *self, GstCfObject *object, const GstCfRegion *regions)
{
  for (guint i = 0; i < self->spots->len; i++) {
    Spot *spot = &g_array_index (self->spots, Spot, i);
    const GstCfRegion *region = &regions[spot->region];
    GstCfObject *other = spot->object;

    if (!is_blob (region) || !covers (&region->box, &object->course))
      continue;
    if (!other) {
      spot->object = object;
      object->region = spot->region;
      object->sight = GST_CF_OBJECT_SEEN;
      return;
    }
    if (other->id && covers (&region->box, &other->course) &&
        are_passing (&object->course, &other->course)) {
      object->sight = other->sight = GST_CF_OBJECT_MERGED;
      return;
    }
  }
}

static void
take_region (GstCfTracker *self, GstCfObject *object, const GstCfRegion *region)
{
  object->box = region->box;
  object->is_blob = is_blob (region);
  object->label = region->label;
  object->score = get_score (region);
  object->unseen = 0;
  if (!object->id && ++object->n_sightings == MIN_SIGHTINGS)
    object->id = self->last_id = self->last_id % G_MAXINT + 1;
}

static void
start_object (GstCfTracker *self, const GstCfRegion *region)
{
  GstCfObject *object = g_new0 (GstCfObject, 1);

  object->sight = GST_CF_OBJECT_SEEN;
  gst_cf_course_start (&object->course, &region->box);
  take_region (self, object, region);
  g_ptr_array_add (self->objects, object);
}

/* Forgets the oldest hidden objects, if there might be no room for @count new
 * ones. */
static void
make_room (GstCfTracker *self, guint count)
{
  gint excess = (gint) (self->objects->len + count) - GST_CF_MAX_OBJECTS;
  guint n_kept = 0;

  for (guint i = 0; i < self->objects->len; i++) {
    GstCfObject *object = self->objects->pdata[i];

    if (object->sight == GST_CF_OBJECT_HIDDEN && excess-- > 0)
      free_object (self, object);
    else
      self->objects->pdata[n_kept++] = object;
  }
  g_ptr_array_set_size (self->objects, n_kept);
}

void
gst_cf_tracker_update (GstCfTracker *self, GArray *list, GstClockTime step)
{
  GstCfRegion *regions = (GstCfRegion *) list->data;
  guint8 is_taken[GST_CF_MAX_TRACKED_REGIONS] = { FALSE };
  guint n_free = list->len;

  advance (self, step);
  list_spots (self->spots, list);
  pair_up (self, regions);
  for (guint i = 0; i < self->objects->len; i++) {
    GstCfObject *object = self->objects->pdata[i];

    if (object->id && object->sight == GST_CF_OBJECT_HIDDEN)
      find_merge (self, object, regions);
  }

  for (guint i = 0; i < self->objects->len; i++) {
    GstCfObject *object = self->objects->pdata[i];

    if (object->sight == GST_CF_OBJECT_MERGED) {
      object->box = gst_cf_course_get_box (&object->course);
      object->unseen = 0;
    } else if (object->sight == GST_CF_OBJECT_SEEN) {
      gst_cf_course_correct (&object->course, &regions[object->region].box,
          is_blob (&regions[object->region]), to_seconds (object->unseen));
      take_region (self, object, &regions[object->region]);
    }
    if (object->region >= 0) {
      regions[object->region].track = object->id;
      regions[object->region].age = object->age;
      is_taken[object->region] = TRUE;
      n_free--;
    }
  }

  make_room (self, n_free);
  for (guint i = 0; i < list->len; i++) {
    if (is_taken[i])
      continue;
    regions[i].track = 0;
    if (get_score (&regions[i]) >= self->min_score &&
        self->objects->len < GST_CF_MAX_OBJECTS)
      start_object (self, &regions[i]);
  }
}
