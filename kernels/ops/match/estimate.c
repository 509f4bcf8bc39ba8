/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is RANSAC with votes that are spread over the picture. A passing car can
 * have more corners than the whole road, and some motion fits both the car and
 * any one spot beside it. So the picture is divided into cells, each with one
 * vote. Votes that lie close together count as one place, and the motion with
 * votes from the most places wins. */
#include "kernels/ops/match/estimate.h"

#include "kernels/core/cpu.h"

#include <glib.h>
#include <math.h>

#define CELLS_PER_SIDE 16
#define MAX_VOTERS (CELLS_PER_SIDE * CELLS_PER_SIDE)

#define SEED 1
#define MAX_DRAWS 512
/* The search ends once this many of its random draws are expected to have
 * picked two inliers. */
#define ENOUGH_GOOD_DRAWS 32
#define REFITS 3
#define MAX_ZOOM 2

/* Places are further apart than this fraction of the diagonal of the features'
 * bounding box. */
#define SPACING_PER_DIAGONAL 0.125

/* An estimate is trusted only if it reaches all of these. */
#define MIN_PLACES 5
#define MIN_VOTES CF_MATCH_MIN_INLIERS
#define MIN_SHARE_OF_VOTES 0.125

/* A similarity maps (x, y) to (a x - b y + shift_x, b x + a y + shift_y). */
typedef struct {
  double a, b, shift_x, shift_y;
} Similarity;

/* The voters are the best match of each cell. Their coordinates are also kept
 * in separate arrays, so that loops can be vectorized. */
typedef struct {
  CfMatchPair pairs[MAX_VOTERS];
  float from_x[MAX_VOTERS], from_y[MAX_VOTERS];
  float to_x[MAX_VOTERS], to_y[MAX_VOTERS];
  int count;
  float tolerance, spacing;
} Voters;

typedef struct {
  int count, places;
} Votes;

static void
add_voter (Voters *voters, const CfMatchPair *pair)
{
  int i = voters->count++;

  voters->pairs[i] = *pair;
  voters->from_x[i] = pair->from.x;
  voters->from_y[i] = pair->from.y;
  voters->to_x[i] = pair->to.x;
  voters->to_y[i] = pair->to.y;
}

static void
choose_voters (const CfMatchEvidence *evidence, Voters *voters)
{
  const CfRect *rect = &evidence->textured;
  const CfMatchPair *best[MAX_VOTERS] = { NULL };

  for (int i = 0; i < evidence->n_matches; i++) {
    const CfMatchPair *pair = &evidence->matches[i];
    int column = (pair->to.x - rect->x) * CELLS_PER_SIDE / rect->width;
    int row = (pair->to.y - rect->y) * CELLS_PER_SIDE / rect->height;
    const CfMatchPair **cell = &best[row * CELLS_PER_SIDE + column];

    if (!*cell || pair->distance < (*cell)->distance)
      *cell = pair;
  }

  voters->count = 0;
  voters->tolerance = evidence->tolerance;
  voters->spacing = SPACING_PER_DIAGONAL * hypot (rect->width, rect->height);
  for (int cell = 0; cell < MAX_VOTERS; cell++) {
    if (best[cell])
      add_voter (voters, best[cell]);
  }
}

/* Counts the voters that agree with @motion, and their places. A vote starts a
 * new place unless it is near an earlier place. To save time, it counts no
 * places unless there are more votes than @places_to_beat. */
static CF_VECTORIZED Votes
count_votes (const Voters *voters, const Similarity *motion, int places_to_beat)
{
  float a = motion->a, b = motion->b;
  float shift_x = motion->shift_x, shift_y = motion->shift_y;
  int unplaced[MAX_VOTERS];
  Votes votes = { 0 };

  for (int i = 0; i < voters->count; i++) {
    float x = voters->from_x[i], y = voters->from_y[i];
    float off_x = a * x - b * y + shift_x - voters->to_x[i];
    float off_y = b * x + a * y + shift_y - voters->to_y[i];

    unplaced[i] =
        off_x * off_x + off_y * off_y <= voters->tolerance * voters->tolerance;
    votes.count += unplaced[i];
  }
  if (votes.count <= places_to_beat)
    return votes;

  for (int i = 0; i < voters->count; i++) {
    if (!unplaced[i])
      continue;
    votes.places++;
    for (int k = i + 1; k < voters->count; k++) {
      float x = voters->to_x[k] - voters->to_x[i];
      float y = voters->to_y[k] - voters->to_y[i];

      unplaced[k] &= x * x + y * y > voters->spacing * voters->spacing;
    }
  }
  return votes;
}

/* A least-squares fit finds a similarity from these sums, which are exact. */
typedef struct {
  gint64 count, from_x, from_y, to_x, to_y;
  gint64 squares, dots, crosses;
} Sums;

CF_INLINE void
add_pair (Sums *sums, const CfMatchPair *pair)
{
  gint64 x = pair->from.x, y = pair->from.y;

  sums->count++;
  sums->from_x += x;
  sums->from_y += y;
  sums->to_x += pair->to.x;
  sums->to_y += pair->to.y;
  sums->squares += x * x + y * y;
  sums->dots += x * pair->to.x + y * pair->to.y;
  sums->crosses += x * pair->to.y - y * pair->to.x;
}

/* Fits a similarity to @sums. Returns false if there is none, or if it zooms by
 * more than MAX_ZOOM. */
static bool
fit (const Sums *sums, Similarity *motion)
{
  gint64 n = sums->count, x = sums->from_x, y = sums->from_y;
  double spread = n * sums->squares - x * x - y * y;

  if (spread == 0)
    return false;

  double a = (n * sums->dots - x * sums->to_x - y * sums->to_y) / spread;
  double b = (n * sums->crosses - x * sums->to_y + y * sums->to_x) / spread;
  double area = a * a + b * b;
  *motion = (Similarity){ a, b, (sums->to_x - (a * x - b * y)) / n,
    (sums->to_y - (b * x + a * y)) / n };
  return MAX (area, 1 / area) <= MAX_ZOOM * MAX_ZOOM;
}

CF_INLINE void
find_shift (const Similarity *motion, double x, double y, double shift[2])
{
  shift[0] = (motion->a - 1) * x - motion->b * y + motion->shift_x;
  shift[1] = motion->b * x + (motion->a - 1) * y + motion->shift_y;
}

CF_INLINE bool
agrees (const CfMatchPair *pair, const Similarity *motion, double tolerance)
{
  double shift[2];

  find_shift (motion, pair->from.x, pair->from.y, shift);

  double x = pair->from.x + shift[0] - pair->to.x;
  double y = pair->from.y + shift[1] - pair->to.y;
  return x * x + y * y <= tolerance * tolerance;
}

/* Tries the motions that random pairs of voters give, and keeps the best. */
static bool
search (const Voters *voters, Similarity *best)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  int n = voters->count;
  Votes most = { 0 };

  for (int draws = 0; draws < MAX_DRAWS &&
       draws * most.count * most.count < ENOUGH_GOOD_DRAWS * n * n;
       draws++) {
    Sums sums = { 0 };
    Similarity motion;

    for (int i = 0; i < 2; i++)
      add_pair (&sums, &voters->pairs[g_rand_int_range (random, 0, n)]);
    if (!fit (&sums, &motion))
      continue;

    Votes votes = count_votes (voters, &motion, most.places);
    if (votes.places > most.places ||
        (votes.places == most.places && votes.count > most.count)) {
      most = votes;
      *best = motion;
    }
  }
  return most.count > 0;
}

static bool
refit (const CfMatchEvidence *evidence, Similarity *motion)
{
  Sums sums = { 0 };

  for (int i = 0; i < evidence->n_matches; i++) {
    if (agrees (&evidence->matches[i], motion, evidence->tolerance))
      add_pair (&sums, &evidence->matches[i]);
  }
  return fit (&sums, motion);
}

/* Cameras mostly stand still, so each place that has stayed where it was, and
 * has clearly not followed @motion, counts against @motion. */
static bool
can_be_trusted (const Voters *voters, const Similarity *motion)
{
  Voters others = { .tolerance = 2 * voters->tolerance,
    .spacing = voters->spacing };

  for (int i = 0; i < voters->count; i++) {
    if (!agrees (&voters->pairs[i], motion, others.tolerance))
      add_voter (&others, &voters->pairs[i]);
  }

  Votes votes = count_votes (voters, motion, 0);
  Votes still = count_votes (&others, &(Similarity){ .a = 1 }, 0);
  return votes.places - still.places >= MIN_PLACES &&
      votes.count >= MAX (MIN_VOTES, MIN_SHARE_OF_VOTES * voters->count);
}

static void
describe (
    const Similarity *motion, const CfRect *bounds, CfMatchSummary *summary)
{
  /* A point's coordinates are those of its pixel's centre. */
  double left = bounds->x - 0.5, top = bounds->y - 0.5, shift[2];

  for (int corner = 0; corner < 4; corner++) {
    find_shift (motion, left + (corner & 1 ? bounds->width : 0),
        top + (corner & 2 ? bounds->height : 0), shift);
    summary->displacement =
        MAX (summary->displacement, hypot (shift[0], shift[1]));
  }
  find_shift (
      motion, left + bounds->width / 2.0, top + bounds->height / 2.0, shift);
  summary->shift_x = shift[0];
  summary->shift_y = shift[1];
  summary->angle = atan2 (motion->b, motion->a) * 180 / G_PI;
  summary->scale = hypot (motion->a, motion->b);
}

void
cf_match_estimate (const CfMatchEvidence *evidence, CfMatchSummary *summary,
    CfMatchPair *inliers)
{
  Similarity motion;
  Voters voters;

  choose_voters (evidence, &voters);
  if (voters.count < MIN_VOTES || !search (&voters, &motion))
    return;
  for (int i = 0; i < REFITS; i++) {
    if (!refit (evidence, &motion))
      return;
  }
  if (!can_be_trusted (&voters, &motion))
    return;

  describe (&motion, &evidence->bounds, summary);
  for (int i = 0; i < evidence->n_matches; i++) {
    if (agrees (&evidence->matches[i], &motion, evidence->tolerance))
      inliers[summary->n_inliers++] = evidence->matches[i];
  }
}
