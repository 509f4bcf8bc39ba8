/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Generates the descriptor's pattern. Near the corner, the spots are small and
 * close together. Further out they are larger, so that an error in the angle or
 * a zoom moves them by less than their size. The disc is wide, because only its
 * surroundings distinguish one speck on asphalt from the next. */
#include "kernels/ops/match/match.h"

#include <glib.h>

#define SEED 1
#define CANDIDATES 12
#define RADIUS CF_MATCH_DISC_RADIUS
/* Comparing spots that are more pixels apart than this mostly measures the
 * disc's direction, which is the same for all corners after rotation. */
#define MAX_COMPARED_DISTANCE 26

static int
squared_distance (CfMatchSpot a, CfMatchSpot b)
{
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static CfMatchSpot
pick_spot (GRand *random)
{
  CfMatchSpot spot = { .radius = 1 };
  int squared;

  do {
    spot.x = g_rand_int_range (random, -RADIUS, RADIUS + 1);
    spot.y = g_rand_int_range (random, -RADIUS, RADIUS + 1);
    squared = squared_distance (spot, (CfMatchSpot){ 0 });
  } while (squared > RADIUS * RADIUS);

  /* The radius grows by one at 5, 15 and 25 pixels from the corner. */
  for (int ring = 5; ring < RADIUS; ring += 10)
    spot.radius += squared >= ring * ring;
  return spot;
}

/* Tries a few random spots, and returns the one that has the most room for its
 * size. */
static CfMatchSpot
place_spot (GRand *random, const CfMatchSpot *placed, int n_placed)
{
  CfMatchSpot best = { 0 };
  int most_room = -1;

  for (int i = 0; i < CANDIDATES; i++) {
    CfMatchSpot spot = pick_spot (random);
    int nearest = G_MAXINT16, side = 2 * spot.radius + 1;

    for (int k = 0; k < n_placed; k++)
      nearest = MIN (nearest, squared_distance (spot, placed[k]));

    int room = 256 * nearest / (side * side);
    if (room > most_room) {
      most_room = room;
      best = spot;
    }
  }
  return best;
}

static gpointer
make_pattern (gpointer data)
{
  CfMatchPattern *pattern = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  bool taken[CF_MATCH_SPOTS][CF_MATCH_SPOTS] = { 0 };

  pattern->spots[0] = (CfMatchSpot){ .radius = 1 };
  for (int i = 1; i < CF_MATCH_SPOTS; i++)
    pattern->spots[i] = place_spot (random, pattern->spots, i);

  for (int bit = 0; bit < CF_MATCH_BITS;) {
    int a = g_rand_int_range (random, 0, CF_MATCH_SPOTS);
    int b = g_rand_int_range (random, 0, CF_MATCH_SPOTS);

    if (a == b || taken[a][b] ||
        squared_distance (pattern->spots[a], pattern->spots[b]) >
            MAX_COMPARED_DISTANCE * MAX_COMPARED_DISTANCE)
      continue;
    taken[a][b] = taken[b][a] = true;
    pattern->compared[bit][0] = a;
    pattern->compared[bit++][1] = b;
  }
  return pattern;
}

const CfMatchPattern *
cf_match_get_pattern (void)
{
  static GOnce once = G_ONCE_INIT;
  static CfMatchPattern pattern;

  return g_once (&once, make_pattern, &pattern);
}
