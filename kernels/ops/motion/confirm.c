/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Withholds the box of a small or thin patch until it has persisted and
 * travelled. Leaves, rain and glints come and go, but get nowhere. A clutter
 * map remembers where that happens, and asks for more evidence there. */
#include "kernels/ops/motion/plan.h"

#include <string.h>

static CfMotionBox
box_of (const CfBlob *blob)
{
  return (
      CfMotionBox){ { blob->left, blob->top }, { blob->right, blob->bottom } };
}

static int
side_of (const CfMotionBox *box, int axis)
{
  return box->high[axis] - box->low[axis] + 1;
}

/* With a @reach of 0, this returns whether the boxes overlap. */
static gboolean
are_near (const CfMotionBox *a, const CfMotionBox *b, int reach)
{
  return a->low[0] <= b->high[0] + reach && b->low[0] <= a->high[0] + reach &&
      a->low[1] <= b->high[1] + reach && b->low[1] <= a->high[1] + reach;
}

static gboolean
have_like_sizes (const CfMotionBox *a, const CfMotionBox *b)
{
  for (int axis = 0; axis < 2; axis++) {
    int one = side_of (a, axis), other = side_of (b, axis);

    if (MAX (one, other) > CF_MOTION_SIZE_SLACK +
            cf_motion_part (MIN (one, other), CF_MOTION_SIZE_RATIO))
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_scrap_of (const CfMotionBox *box, const CfMotionBox *whole)
{
  return cf_motion_below (side_of (box, 0) * side_of (box, 1),
      side_of (whole, 0) * side_of (whole, 1), CF_MOTION_SCRAP_SHARE);
}

/* Returns whether the patch has gone CF_MOTION_MIN_TRAVEL plus @lengths, in
 * 256ths, of its own length. Opposite edges must both have moved, as a patch
 * that only grows has not travelled. */
static gboolean
has_travelled (const CfMotionTrack *track, int lengths)
{
  for (int axis = 0; axis < 2; axis++) {
    int low = track->last.low[axis] - track->first.low[axis];
    int high = track->last.high[axis] - track->first.high[axis];
    int needed = CF_MOTION_MIN_TRAVEL +
        side_of (&track->last, axis) * lengths / CF_MOTION_LEVEL;

    if (MIN (low, high) >= needed || MAX (low, high) <= -needed)
      return TRUE;
  }
  return FALSE;
}

/* Returns the column or the row of the clutter map that holds @box's centre. */
static int
place_of (const CfMotionPlan *plan, const CfMotionBox *box, int axis)
{
  return (box->low[axis] + box->high[axis]) * CF_MOTION_MAP_SIDE /
      (2 * (axis ? plan->rows : plan->columns));
}

/* A track that got nowhere raises the map around @box. One that went far lowers
 * it, so that a busy road does not count as clutter. */
static void
mark_clutter (CfMotionTask *self, const CfMotionBox *box, gboolean raises)
{
  int column = place_of (&self->plan, box, 0);
  int row = place_of (&self->plan, box, 1), last = CF_MOTION_MAP_SIDE - 1;

  for (int y = MAX (row - 1, 0); y <= MIN (row + 1, last); y++) {
    for (int x = MAX (column - 1, 0); x <= MIN (column + 1, last); x++) {
      int *value = &self->tracks.map[y * CF_MOTION_MAP_SIDE + x];

      *value = raises ? MIN (*value + CF_MOTION_MAP_UNIT,
                            CF_MOTION_MAX_CLUTTER * CF_MOTION_MAP_UNIT)
                      : *value / 2;
    }
  }
}

static void
fade_clutter (CfMotionTracks *tracks, guint32 elapsed)
{
  gint64 kept = (gint64) CF_MOTION_MAP_UNIT * CF_MOTION_CLUTTER_TIME /
      (CF_MOTION_CLUTTER_TIME + elapsed);

  for (gsize i = 0; i < G_N_ELEMENTS (tracks->map); i++)
    tracks->map[i] = (int) (tracks->map[i] * kept / CF_MOTION_MAP_UNIT);
}

/* Returns the clutter at @box in 256ths of a false track. A single false track
 * does not count. */
static int
clutter_at (const CfMotionTask *self, const CfMotionBox *box)
{
  int mapped =
      self->tracks.map[place_of (&self->plan, box, 1) * CF_MOTION_MAP_SIDE +
          place_of (&self->plan, box, 0)];

  return MAX (mapped - CF_MOTION_MAP_UNIT, 0) /
      (CF_MOTION_MAP_UNIT / CF_MOTION_LEVEL);
}

/* An object that enters the frame is thin at first. A streak of rain may touch
 * the edge too, but seldom with its longer side. */
static gboolean
lies_along_edge (const CfMotionPlan *plan, const CfMotionBox *box)
{
  int across = side_of (box, 0) > side_of (box, 1);

  return box->low[across] == 0 ||
      box->high[across] == (across ? plan->rows : plan->columns) - 1;
}

/* Returns whether a patch is too large and too solid to be clutter. */
static gboolean
is_evident (
    const CfMotionTask *self, const CfMotionBox *box, int area, int clutter)
{
  gint64 scaled = (gint64) area *
      (lies_along_edge (&self->plan, box)
              ? cf_motion_part (CF_MOTION_LEVEL, CF_MOTION_ENTERING_RATIO)
              : CF_MOTION_LEVEL);
  gint64 length = MAX (side_of (box, 0), side_of (box, 1));
  bool is_ragged = cf_motion_below (
      area, side_of (box, 0) * side_of (box, 1), CF_MOTION_SOLID_SHARE);
  int least = self->least_cells *
      (is_ragged ? CF_MOTION_RAGGED_AREAS : CF_MOTION_EVIDENT_AREAS);

  return scaled >= (gint64) least * CF_MOTION_LEVEL +
          (gint64) self->least_cells * CF_MOTION_AREAS_PER_CLUTTER * clutter &&
      scaled >= length *
          (CF_MOTION_EVIDENT_WIDTH * CF_MOTION_LEVEL +
              cf_motion_part (clutter, CF_MOTION_WIDTH_PER_CLUTTER));
}

static gboolean
is_object (const CfMotionTask *self, const CfMotionTrack *track, int area)
{
  int mapped = clutter_at (self, &track->last);
  int clutter = MAX (mapped,
      MIN (self->tracks.burst, CF_MOTION_MAX_CLUTTER) * CF_MOTION_LEVEL);
  int least_age =
      CF_MOTION_MIN_AGE + CF_MOTION_MIN_AGE * clutter / CF_MOTION_LEVEL;
  /* A branch in a gust may pass for an object, but does not stay one. */
  bool keeps_box = clutter == 0 || track->went_far ||
      (track->age >= CF_MOTION_MATURE_AGE &&
          mapped < CF_MOTION_HEAVY_CLUTTER * CF_MOTION_LEVEL);

  return self->plan.elapsed > CF_MOTION_MAX_TRACKING_STEP ||
      (track->is_confirmed && keeps_box) ||
      is_evident (self, &track->last, area, clutter) ||
      (clutter == 0 && track->age >= CF_MOTION_PERSISTENT_AGE) ||
      (track->age >= MIN (least_age, CF_MOTION_MAX_MIN_AGE) &&
          has_travelled (
              track, MIN (clutter, CF_MOTION_FAR_LENGTHS * CF_MOTION_LEVEL)));
}

/* Returns the index of the track that @box continues, or -1. Several boxes may
 * continue one track, as when an object breaks into pieces. In a burst or in
 * clutter, some patch is often nearby by chance, so a match must be closer. */
static int
find_track (const CfMotionTask *self, const CfMotionBox *box)
{
  const CfMotionTracks *tracks = &self->tracks;
  bool is_cluttered = tracks->burst || clutter_at (self, box) > 0;
  int reach = tracks->burst ? 0 : MIN (side_of (box, 0), side_of (box, 1));
  int nearest = -1, least = G_MAXINT;

  for (int i = 0; i < tracks->count; i++) {
    const CfMotionTrack *track = &tracks->track[i];
    int distance = 0;

    if (!are_near (&track->last, box, reach) ||
        (tracks->burst && track->missed && !track->is_confirmed) ||
        (is_cluttered && is_scrap_of (box, &track->last)) ||
        (track->age < CF_MOTION_MATURE_AGE &&
            !have_like_sizes (&track->last, box)))
      continue;
    for (int axis = 0; axis < 2; axis++)
      distance += ABS (box->low[axis] - track->last.low[axis]) +
          ABS (box->high[axis] - track->last.high[axis]);
    if (distance < least) {
      least = distance;
      nearest = i;
    }
  }
  return nearest;
}

/* Fills @next with a track for each object, and notes which of the old tracks
 * are continued. */
static void
associate (CfMotionTask *self, const CfBlobs *objects, CfMotionTrack *next,
    gboolean *is_continued)
{
  CfMotionTracks *tracks = &self->tracks;
  int step = MIN (self->plan.elapsed, CF_MOTION_MAX_AGE_STEP), n_young = 0;

  for (guint i = 0; i < objects->n_listed; i++) {
    CfMotionBox box = box_of (&objects->listed[i]);
    int index = find_track (self, &box);

    if (index < 0) {
      next[i] = (CfMotionTrack){ box };
    } else {
      next[i] = tracks->track[index];
      next[i].age = MIN (next[i].age + step, CF_MOTION_MAX_HISTORY);
      next[i].missed = 0;
      is_continued[index] = TRUE;
    }
    next[i].last = box;
    n_young += !next[i].is_confirmed || next[i].age < CF_MOTION_MATURE_AGE;
  }
  tracks->burst = MAX (n_young - CF_MOTION_BURST_PATCHES, 0);
}

static gboolean
has_merged (const CfMotionTrack *track, const CfMotionTrack *others, int count)
{
  for (int i = 0; i < count; i++) {
    if (others[i].is_confirmed && are_near (&track->last, &others[i].last, 0))
      return TRUE;
  }
  return FALSE;
}

/* Adds the old tracks that may yet return to the @n_seen in @next, ends the
 * others, and stores the result. */
static void
keep_missing (CfMotionTask *self, CfMotionTrack *next, int n_seen,
    const gboolean *is_continued)
{
  CfMotionTracks *tracks = &self->tracks;
  int count = n_seen;

  for (int i = 0; i < tracks->count && count < CF_MOTION_MAX_LISTED; i++) {
    CfMotionTrack track = tracks->track[i];

    if (is_continued[i] || has_merged (&track, next, n_seen))
      continue;
    track.missed += (int) self->plan.elapsed;
    if (track.missed <= MIN (track.age, CF_MOTION_MAX_MISSED_TIME))
      next[count++] = track;
    else if (self->plan.elapsed <= CF_MOTION_MAX_TRACKING_STEP &&
        !has_travelled (&track, CF_MOTION_LEVEL))
      mark_clutter (self, &track.last, TRUE);
  }
  memcpy (tracks->track, next, count * sizeof *next);
  tracks->count = count;
}

void
cf_motion_confirm (CfMotionTask *self, CfBlobs *objects, gboolean restarts)
{
  CfMotionTrack next[CF_MOTION_MAX_LISTED];
  gboolean is_continued[CF_MOTION_MAX_LISTED] = { FALSE };
  int n_seen = (int) objects->n_listed;

  if (restarts)
    memset (&self->tracks, 0, sizeof self->tracks);
  fade_clutter (&self->tracks, self->plan.elapsed);
  associate (self, objects, next, is_continued);

  objects->n_listed = 0;
  for (int i = 0; i < n_seen; i++) {
    CfMotionTrack *track = &next[i];
    const CfBlob *blob = &objects->listed[i];

    track->is_confirmed = is_object (self, track, (int) blob->area);
    if (!track->went_far && track->age >= CF_MOTION_MATURE_AGE &&
        has_travelled (track, CF_MOTION_FAR_LENGTHS * CF_MOTION_LEVEL)) {
      track->went_far = true;
      mark_clutter (self, &track->first, FALSE);
    }
    if (track->is_confirmed)
      objects->listed[objects->n_listed++] = *blob;
    else
      cf_blobs_recount (self->task.backend, objects, blob, -1);
  }
  keep_missing (self, next, n_seen, is_continued);
}
