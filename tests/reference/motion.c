/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/blobs.h"
#include "tests/reference/common.h"
#include "tests/reference/gray.h"
#include "tests/reference/motion-private.h"

#include <math.h>
#include <stdlib.h>

RefWatcher *
ref_motion_new (int width, int height)
{
  RefWatcher *motion = g_new0 (RefWatcher, 1);

  for (motion->size = 2;
       motion->size == 2 || motion->columns * motion->rows > 150000;) {
    motion->size *= 2;
    motion->columns = width / motion->size;
    motion->rows = height / motion->size;
  }
  motion->cells = g_new0 (Cell, (gsize) motion->columns * motion->rows);
  return motion;
}

void
ref_motion_free (RefWatcher *motion)
{
  g_free (motion->cells);
  g_free (motion);
}

static void
see (const RefPicture *in, int left, int top, int size, int *seen)
{
  gboolean is_rgb = GST_VIDEO_INFO_IS_RGB (&in->info);
  gint64 sum = 0, black = ref_picture_black (in);
  int four[3] = { 0 };

  for (int i = 0; i < size * size; i++) {
    int x = left + i % size, y = top + i / size;

    sum += !is_rgb ? REF_CODE (in, 0, x, y)
                   : ref_divide (9798LL * REF_CODE (in, 0, x, y) +
                             19235LL * REF_CODE (in, 1, x, y) +
                             3735LL * REF_CODE (in, 2, x, y),
                         32768);
  }
  sum = ref_divide (255 * MAX (16 * sum / size / size - 16 * black, 0),
      16 * (ref_picture_white (in) - black));
  seen[0] = MIN (sum, 255);
  seen[1] = seen[2] = 128;
  if (in->n_components == 1)
    return;

  for (int c = 0; c < 3; c++) {
    for (int y = top + size / 4; y < top + size; y += size / 2) {
      for (int x = left + size / 4; x < left + size; x += size / 2)
        four[c] += REF_CODE (in, c, x >> in->component[c].x_shift,
            y >> in->component[c].y_shift);
    }
    four[c] /= (ref_picture_max_code (in) + 1) / 256;
  }
  seen[1] =
      is_rgb ? 128 + (3 * four[2] - 2 * four[1] - four[0]) / 24 : four[1] / 4;
  seen[2] =
      is_rgb ? 128 + (6 * four[0] - 5 * four[1] - four[2]) / 48 : four[2] / 4;
}

static int
count_in (const RefWatcher *motion, Set set, int left, int top, int side)
{
  int count = 0;

  for (int y = MAX (top, 0); y < MIN (top + side, motion->rows); y++) {
    for (int x = MAX (left, 0); x < MIN (left + side, motion->columns); x++)
      count += motion->cells[y * motion->columns + x].in[set];
  }
  return count;
}

int
ref_motion_count (const RefWatcher *motion, Set set, int x, int y, int depth)
{
  return count_in (motion, set, (x / 16 - depth) * 16, (y / 16 - depth) * 16,
      (2 * depth + 1) * 16);
}

static int
count_near (const RefWatcher *motion, Set set, int x, int y, int radius)
{
  return count_in (motion, set, x - radius, y - radius, 2 * radius + 1);
}

static int
closing_radius (const RefWatcher *motion)
{
  int n_cells = motion->columns * motion->rows;

  return 1 + (n_cells >= 120 * 120) + (n_cells >= 200 * 200) +
      (n_cells >= 280 * 280);
}

/* Whether no square over the cell is free of solid ones. */
static bool
is_closed_in (const RefWatcher *motion, int x, int y, int radius)
{
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      if (count_near (motion, SOLID, x + dx, y + dy, radius) == 0)
        return false;
    }
  }
  return true;
}

static bool
belongs_in (const RefWatcher *motion, Set set, int x, int y)
{
  const Cell *cell = cell_at (motion, x, y);
  const bool *in = cell->in;
  bool weak = 256 * (cell->weak - 1) >= motion->sway;
  bool strong = 256 * (cell->strong - 1) >= motion->sway;
  bool shadow = in[LIGHT] && cell->seen[0] < cell->expected[0];

  switch (set) {
    case SURE:
      return strong && !in[LIGHT];
    case SEED:
      return in[SURE] && count_near (motion, SURE, x, y, 1) >= 3;
    case GROWN:
      return (weak && !shadow && count_near (motion, SEED, x, y, 2)) ||
          (in[MOVED] && ((weak && !in[LIGHT]) || (strong && !shadow))) ||
          (strong && in[EVEN] && count_near (motion, MOVED, x, y, 2));
    case SOLID:
      return in[GROWN] && count_near (motion, GROWN, x, y, 1) >= 4;
    default:
      return in[WATCHED] &&
          (in[SOLID] || is_closed_in (motion, x, y, closing_radius (motion)));
  }
}

static void
take_in (Cell *cell)
{
  for (int c = 0; c < 3; c++) {
    cell->background[c] = 256 * cell->seen[c];
    cell->look[c] = 0;
  }
}

/* For a cell of the mask that differs, and has not changed. */
static void
settle (const RefWatcher *motion, int x, int y, bool is_uncovered)
{
  Cell *cell = cell_at (motion, x, y);
  int history = motion->params.history, near[GHOST + 1];
  int wait = MIN (history, 100 + MIN (motion->age / 8, 300));

  if (cell->still < wait)
    return;
  for (int set = MOVED; set <= GHOST; set++)
    near[set] = ref_motion_count (
        motion, set, x, y, closing_radius (motion) > 2 ? 2 : 1);

  bool is_ghost = is_uncovered ||
      near[GHOST] > 3 * near[OUTLINE] + near[RIM] / 8 ||
      (cell->in[LIGHT] && near[RIM] > 10 * near[OUTLINE]) ||
      (motion->age < 5000 &&
          ref_motion_count (motion, GHOST, x, y, 0) >
              3 * ref_motion_count (motion, OUTLINE, x, y, 0) + 4);
  if (!is_ghost &&
      cell->still < history * (4 * near[FRESH] > near[MOVED] ? 3 : 1))
    return;

  if (is_uncovered) {
    cell->hides = false;
  } else if (!cell->hides && cell->still >= history / 8) {
    cell->hides = true;
    for (int c = 0; c < 3; c++)
      cell->hidden[c] = whole_level (cell->background[c]);
  }
  take_in (cell);
}

static void
learn (const RefWatcher *motion, int x, int y)
{
  Cell *cell = cell_at (motion, x, y);
  int elapsed = motion->params.elapsed, step = MIN (elapsed, 500);
  int most_unrest = 256 * MIN (2 * motion->params.threshold, 255);
  int difference[3];
  bool changes = false, greatly = false, is_uncovered = cell->hides;

  if (cell->in[MOVES])
    cell->warmth = 255;
  for (int c = 0; c < 3; c++) {
    cell->background[c] = ref_motion_expose (motion, cell, c);
    difference[c] = cell->seen[c] - whole_level (cell->background[c]);

    int tolerance = ref_motion_tolerance (
        motion, cell, whole_level (cell->background[0]), c);
    changes |= abs (difference[c] - cell->look[c]) > tolerance;
    greatly |= abs (difference[c] - cell->look[c]) > 3 * tolerance;
    is_uncovered &= abs (cell->seen[c] - cell->hidden[c]) <= 2 * tolerance;
  }
  for (int c = 0; c < 3; c++) {
    int rate = cell->weak > 1 ? motion->rate / 4 : motion->rate;

    if (cell->warmth == 0)
      cell->background[c] +=
          (256 * cell->seen[c] - cell->background[c]) * rate / 4096;
    if (changes)
      cell->look[c] = difference[c] - difference[c] % 2;
  }

  cell->unrest += greatly ? 0 : changes ? 2 * step : -(int) ceil (step / 4.0);
  cell->unrest = CLAMP (cell->unrest, 0, most_unrest);
  if (!cell->in[MOVES])
    cell->warmth -= MIN (cell->warmth, 1 + elapsed / 2);
  if (changes || !cell->in[MOVES]) {
    cell->still = 0;
    return;
  }
  cell->still = MIN (cell->still + elapsed, 3 * CF_MOTION_MAX_HISTORY);
  if (cell->weak > 0)
    settle (motion, x, y, is_uncovered);
}

CfMotion *
ref_motion (
    RefWatcher *motion, const RefPicture *in, const CfMotionParams *params)
{
  CfMotion *results =
      g_malloc0 (sizeof *results + CF_MOTION_MAX_LISTED * sizeof (CfBlob));
  int size = results->cell_size = motion->size;
  bool is_first = params->restarts || !motion->has_history;

  if (!motion->cells)
    return results;

  motion->params = *params;
  motion->params.elapsed = MIN (params->elapsed, 3 * CF_MOTION_MAX_HISTORY);
  motion->has_history = true;
  FOR_EACH_CELL (motion) {
    Cell *cell = cell_at (motion, x, y);

    memset (cell->in, 0, sizeof cell->in);
    cell->weak = cell->strong = 0;
    cell->in[WATCHED] = ref_motion_count_pixels (params->areas, x * size,
                            y * size, size) == size * size;
    see (in, x * size, y * size, size, cell->seen);
  }

  results->scene_changed = !is_first && ref_motion_judge (motion);
  bool restarts = is_first || results->scene_changed;
  if (is_first)
    motion->usually_upset = motion->covered = 0;
  if (restarts)
    motion->swing = motion->sway = motion->age = 0;

  for (Set set = SURE; set <= MOVES && !restarts; set++) {
    FOR_EACH_CELL (motion)
      cell_at (motion, x, y)->in[set] = belongs_in (motion, set, x, y);
  }
  FOR_EACH_CELL (motion) {
    Cell *cell = cell_at (motion, x, y);

    if (restarts || !cell->in[WATCHED]) {
      take_in (cell);
      cell->unrest = cell->still = cell->warmth = cell->hides = 0;
    } else {
      learn (motion, x, y);
    }
    for (int i = 0; cell->in[MOVES] && i < params->n_areas; i++)
      results->moving[i] +=
          ref_motion_count_pixels (&params->areas[i], x * size, y * size, size);
  }
  ref_motion_list_things (motion, in, &results->things);
  return results;
}

RefPicture *
ref_motion_mask (
    const RefWatcher *motion, const RefPicture *in, GstVideoFormat format)
{
  g_autoptr (RefPicture) gray = ref_to_gray (in, CF_GRAY_BT601);
  int size = motion->size;

  ref_picture_fill_component (gray, 0, 0);
  FOR_EACH_CELL (motion) {
    for (int i = 0; cell_at (motion, x, y)->in[MOVES] && i < size * size; i++)
      REF_CODE (gray, 0, x * size + i % size, y * size + i / size) =
          ref_picture_max_code (gray);
  }
  return ref_show_gray (gray, in, format);
}

char *
ref_motion_compare (gconstpointer expected, gconstpointer actual)
{
  const CfMotion *a = expected, *b = actual;

  if (a->cell_size != b->cell_size || a->scene_changed != b->scene_changed)
    return g_strdup_printf ("cells of %d and scene change %d, not %d and %d",
        b->cell_size, b->scene_changed, a->cell_size, a->scene_changed);
  for (int i = 0; i < CF_MOTION_MAX_AREAS; i++) {
    if (a->moving[i] != b->moving[i])
      return g_strdup_printf (
          "%u pixels move in area %d, not %u", b->moving[i], i, a->moving[i]);
  }
  return ref_blobs_compare (&a->things, &b->things);
}
