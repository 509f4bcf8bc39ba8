/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The first half of the motion reference: exposure, verdicts and the scene. */
#include "tests/reference/motion-private.h"

#include <stdlib.h>

#define N_PROBES 1024

typedef struct {
  int n, values[N_PROBES];
} Sample;

static int
compare_ints (const void *a, const void *b)
{
  return *(const int *) a - *(const int *) b;
}

static int
median (Sample *sample, int least)
{
  if (sample->n < least)
    return 0;
  qsort (sample->values, sample->n, sizeof (int), compare_ints);
  return CLAMP (sample->values[(sample->n - 1) / 2], -128, 127);
}

static void
add (Sample *sample, int value)
{
  sample->values[sample->n++] = value;
}

static int
gained (const RefWatcher *motion, int c, int level)
{
  return (c == 0 ? level + 8 : level - 128) * motion->gain / 16;
}

static int
change (const Cell *cell, int c)
{
  return cell->seen[c] - whole_level (cell->background[c]);
}

static void
measure_exposure (RefWatcher *motion)
{
  Sample contrast, noise[3], tint[3], band[9];
  const Cell *probes[N_PROBES];
  int n_probes = 0;

  contrast.n = 0;
  for (int i = 0; i < 9; i++)
    band[i].n = noise[i % 3].n = tint[i % 3].n = 0;
  for (int i = 0; i < N_PROBES; i++) {
    int x = (i % 32 + 0.5) * motion->columns / 32;
    int y = (i - i % 32 + 16) * motion->rows / 1024;
    const Cell *cell = cell_at (motion, x, y);
    const Cell *left = cell_at (motion, x - 1, y);
    int before = whole_level (cell->background[0]);

    if (!cell->in[WATCHED] || !left->in[WATCHED] || cell->warmth)
      continue;
    probes[n_probes++] = cell;
    if (before >= 8 && before < 248)
      add (&contrast, 256 * change (cell, 0) / (cell->seen[0] + before + 16));
    for (int c = 0; c < 3; c++)
      add (&noise[c], abs (change (cell, c) - change (left, c)));
  }

  int middle = median (&contrast, 64);
  motion->gain = 8192 * middle / (256 - middle);
  motion->leaps = abs (middle) >= 127;
  motion->swing = motion->swing * 1000 / (1000 + (int) motion->params.elapsed) +
      motion->gain;
  motion->swing = CLAMP (motion->swing, -4096, 4096);

  for (int i = 0; i < 3 * n_probes; i++) {
    int c = i % 3, before = whole_level (probes[i / 3]->background[c]);

    add (c ? &tint[c] : &band[(before + 16) / 32],
        change (probes[i / 3], c) - gained (motion, c, before) / 256);
  }
  for (int c = 0; c < 3; c++) {
    int typical = median (&noise[c], 64);

    motion->noise[c] = 3 * MIN (typical, 8);
    motion->tint[c] = 256 * median (&tint[c], 64);
  }
  for (int i = 0, most = abs (gained (motion, 0, 192)); i < 9; i++) {
    int bend = 256 * median (&band[i], 4);

    motion->shift[i] = gained (motion, 0, 32 * i) + CLAMP (bend, -most, most);
  }
}

int
ref_motion_expose (const RefWatcher *motion, const Cell *cell, int c)
{
  int before = cell->background[c], level = before / 256, now = cell->seen[c];
  int low = motion->shift[level / 32], high = motion->shift[level / 32 + 1];
  int after = before +
      (c ? motion->tint[c] + gained (motion, c, level)
         : low + (high - low) * (level % 32) / 32);

  after = CLAMP (after, 0, 255 * 256);
  if (cell->warmth)
    return after;
  if (after < before)
    return CLAMP (256 * (now - 4), after, before);
  return c ? CLAMP (256 * (now + 4), before, after) : after;
}

int
ref_motion_tolerance (
    const RefWatcher *motion, const Cell *cell, int expected, int c)
{
  int doubt = 3 * abs (motion->swing) * MAX (cell->seen[0], expected) / 65536;
  int least = (motion->params.threshold + 1) / 2 + cell->unrest / 256;

  if (c == 0)
    return MAX (least, motion->noise[0]) + doubt;
  return MAX ((least + 1) / 2, motion->noise[c]) + doubt / 2;
}

/* The least sway under which the expected picture, taken as straight between
 * cells, comes within @tolerance of the seen one. */
static int
find_sway (const RefWatcher *motion, int x, int y, int c, int tolerance)
{
  const Cell *cell = cell_at (motion, x, y);
  int difference = cell->seen[c] - cell->expected[c], rise[3] = { 0 };

  if (abs (difference) <= tolerance)
    return 0;
  for (int i = 0; i < 25; i++) {
    int dx = i % 5 - 2, dy = i / 5 - 2;
    int step =
        cell_at (motion, x + dx, y + dy)->expected[c] - cell->expected[c];

    for (int r = MAX (abs (dx), abs (dy)); r <= 2; r++)
      rise[r] = MAX (rise[r], difference > 0 ? step : -step);
  }
  for (int sway = 1; sway <= 8; sway++) {
    int reach = sway <= 4 ? sway * rise[1]
                          : (8 - sway) * rise[1] + (sway - 4) * rise[2];

    if (4 * (abs (difference) - tolerance) <= reach)
      return sway;
  }
  return 9;
}

static int
contrast (const int *a, const int *b)
{
  int color = MAX (abs (a[1] - b[1]), abs (a[2] - b[2]));

  return MAX (abs (a[0] - b[0]), 2 * color);
}

static void
judge_cell (RefWatcher *motion, int x, int y)
{
  Cell *cell = cell_at (motion, x, y);
  int seen = cell->seen[0] + 8, expected = cell->expected[0] + 8, balance = 0;
  int tolerance[3];
  bool *in = cell->in;

  in[LIGHT] = in[EVEN] = true;
  for (int c = 0; c < 3; c++) {
    tolerance[c] = ref_motion_tolerance (motion, cell, cell->expected[0], c);

    int weak = find_sway (motion, x, y, c, tolerance[c]);
    int strong = find_sway (motion, x, y, c, 2 * tolerance[c]);
    cell->weak = MAX (cell->weak, weak);
    cell->strong = MAX (cell->strong, strong);
    in[LIGHT] &= c == 0
        ? MAX (seen, expected) < 2 * MIN (seen, expected)
        : abs (cell->seen[c] - cell->expected[c]) <= tolerance[c] +
                abs ((cell->expected[c] - 128) * (seen - expected)) / expected;
  }
  for (int down = 0; down < 2; down++) {
    const Cell *a = cell_at (motion, x - !down, y - down);
    const Cell *b = cell_at (motion, x + !down, y + down);
    int brighter = MAX (a->expected[0], b->expected[0]) + 8;
    int slope = abs ((a->seen[0] + 8) * (b->expected[0] + 8) -
        (b->seen[0] + 8) * (a->expected[0] + 8));

    in[LIGHT] &= slope <= tolerance[0] * brighter;
    in[EVEN] &= 4 * slope <= tolerance[0] * brighter;
    in[EDGE] |= abs (a->expected[0] - b->expected[0]) > 24;
    in[OLD_GRAIN] |= abs (a->expected[0] - b->expected[0]) > 2;
    in[NEW_GRAIN] |= abs (a->seen[0] - b->seen[0]) > 2;
    if (in[MOVED] && !(a->in[MOVED] && b->in[MOVED])) {
      in[RIM] = true;
      balance +=
          contrast (a->seen, b->seen) - contrast (a->expected, b->expected);
    }
  }
  in[OUTLINE] = balance > motion->params.threshold / 2.0;
  in[GHOST] = -balance > motion->params.threshold / 2.0;
  in[CHANGED] = cell->weak == 9;
  in[FRESH] = in[MOVED] &&
      cell->still + motion->params.elapsed < 0.875 * motion->params.history;
}

static bool
judge_scene (RefWatcher *motion)
{
  int all[N_SETS] = { 0 }, within[9] = { 0 }, upset = 0, landmarks = 0;
  int elapsed = motion->params.elapsed, needed = 0;

  FOR_EACH_CELL (motion) {
    const Cell *cell = cell_at (motion, x, y);

    for (int set = 0; set < N_SETS; set++)
      all[set] += cell->in[set];
    for (int i = cell->weak; i < 9; i++)
      within[i] += cell->in[EDGE] && !cell->in[MOVED];
    if (x % 16 == 0 && y % 16 == 0) {
      int n = ref_motion_count (motion, WATCHED, x, y, 0);

      upset += ref_motion_count (motion, CHANGED, x, y, 0) > n / 16 ? n : 0;
      landmarks += ref_motion_count (motion, EDGE, x, y, 0) > n / 16 ? n : 0;
    }
  }

  int share = 4096 * upset / MAX (all[WATCHED], 1);
  int sudden = share - motion->usually_upset, least = all[WATCHED] / 16;
  bool covers = all[OLD_GRAIN] > MAX (least, 8 * all[NEW_GRAIN]);
  bool uncovers =
      motion->covered && all[NEW_GRAIN] > MAX (least, 8 * all[OLD_GRAIN]);
  bool turns = 5 * sudden > 4096 && 3 * landmarks > all[WATCHED] &&
      2 * within[MAX ((motion->sway + 255) / 256, 1)] < all[EDGE] &&
      5 * all[CHANGED] < 2 * upset;
  bool differs = 3 * sudden > 8192 && 5 * all[CHANGED] > all[WATCHED];

  while (within[8] >= 16 && 100 * within[needed] < 85 * within[8])
    needed++;
  needed = MIN (2 * needed + 1, 8);
  motion->sway = MAX (256 * needed, motion->sway - elapsed / 2);
  motion->usually_upset = share - sudden * 1000 / (1000 + elapsed);
  motion->age = MIN (motion->age + elapsed, CF_MOTION_MAX_HISTORY);

  int lag = MIN ((int) motion->params.history / 5, 4000) * 4096 /
      (4096 + 10 * abs (motion->swing));
  elapsed = MIN (elapsed, 60000);
  motion->rate =
      elapsed ? 4096 * elapsed / (elapsed + MIN (lag, motion->age)) : 0;

  bool is_new = covers || uncovers || turns || differs || motion->leaps;
  if (is_new)
    motion->covered = covers;
  return is_new;
}

bool
ref_motion_judge (RefWatcher *motion)
{
  measure_exposure (motion);
  FOR_EACH_CELL (motion) {
    Cell *cell = cell_at (motion, x, y);

    cell->in[MOVED] = cell->in[WATCHED] && cell->warmth == 255;
    for (int c = 0; c < 3; c++)
      cell->expected[c] = cell->in[WATCHED]
          ? whole_level (ref_motion_expose (motion, cell, c))
          : cell->seen[c];
  }
  FOR_EACH_CELL (motion) {
    if (cell_at (motion, x, y)->in[WATCHED])
      judge_cell (motion, x, y);
  }
  return judge_scene (motion);
}
