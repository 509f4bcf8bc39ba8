/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the points of a frame's features on the CPU. */
#include "kernels/ops/match/plan.h"

#include <string.h>

/* This many pixels of a row are skipped at once if none can be a corner. */
#define STRETCH 32

/* This is a slice's scratch memory. */
typedef struct {
  /* The number of the slice's peaks at each score in each sector. */
  uint32_t scores[CF_MATCH_SECTORS][CF_MATCH_SCORES];
  /* This holds three rows of scores, or one row of 16-bit gray. */
  uint8_t rows[];
} Scratch;

static CF_VECTORIZED void
keep_high_bytes (const uint8_t *deep, int count, uint8_t *restrict gray)
{
  for (int x = 0; x < count; x++)
    gray[x] = cf_sample_get (deep, x, 2) >> 8;
}

static void
read_gray (const CfTask *task, const CfSlice *slice)
{
  const CfMatchPlan *plan = &((const CfMatchTask *) task)->plan;
  const CfGrayReader *reader = &plan->reader;
  Scratch *scratch = slice->scratch;

  for (int y = slice->top; y < slice->bottom; y++) {
    uint8_t *gray = plan->gray.data + y * plan->gray.stride;

    if (cf_packing_sample_size (reader->packing) == 1)
      cf_gray_read_row (reader, 0, y, reader->width, gray);
    else
      keep_high_bytes (
          cf_gray_peek_row (reader, 0, y, reader->width, scratch->rows),
          reader->width, gray);
  }
}

CF_INLINE void
score_stretch (const uint8_t *gray, ptrdiff_t stride, uint8_t threshold,
    int count, uint8_t *restrict scores)
{
  uint8_t any = 0;

  for (int x = 0; x < count; x++)
    any |= cf_match_may_be_corner (gray + x, stride, threshold);
  if (!any)
    return;
  for (int x = 0; x < count; x++)
    scores[x] = cf_match_score (gray + x, stride, threshold);
}

static CF_VECTORIZED void
score_row (const CfMatchPlan *plan, int y, uint8_t *restrict scores)
{
  enum {
    MARGIN = CF_MATCH_RING_RADIUS
  };
  ptrdiff_t stride = plan->gray.stride;
  int end = plan->reader.width - MARGIN;

  memset (scores, 0, stride);
  if (y < MARGIN || y >= plan->reader.height - MARGIN)
    return;

  const uint8_t *gray = plan->gray.data + y * stride;
  if (end - MARGIN < STRETCH) {
    score_stretch (
        gray + MARGIN, stride, plan->threshold, end - MARGIN, scores + MARGIN);
    return;
  }
  /* The last stretch overlaps the one before, so that it has the full
   * length. */
  for (int x = MARGIN; x < end; x += STRETCH) {
    int start = MIN (x, end - STRETCH);

    score_stretch (
        gray + start, stride, plan->threshold, STRETCH, scores + start);
  }
}

static CF_VECTORIZED void
keep_peaks (uint8_t *const scores[3], int stride, uint8_t *restrict peaks)
{
  const uint8_t *above = scores[0], *row = scores[1], *below = scores[2];

  peaks[0] = peaks[stride - 1] = 0;
  for (int x = 1; x < stride - 1; x++)
    peaks[x] = cf_match_peak (above, row, below, x);
}

/* Returns the column of a row's first peak at or after @x, or @end if there is
 * none. @end must be a multiple of 8. */
CF_INLINE int
next_peak (const uint8_t *peaks, int x, int end)
{
  for (; x < end; x = (x | 7) + 1) {
    uint64_t eight;

    memcpy (&eight, peaks + (x & -8), sizeof eight);
    eight = GUINT64_FROM_LE (eight) >> 8 * (x & 7);
    if (eight)
      return x + __builtin_ctzll (eight) / 8;
  }
  return end;
}

/* Counts a row's peaks, and removes those that lie outside the area. */
static void
count_peaks (const CfMatchPlan *plan, int y, Scratch *scratch)
{
  uint8_t *peaks = plan->peaks.data + y * plan->peaks.stride;
  int stride = plan->peaks.stride;
  int sector = cf_match_sector_at (plan->grid, 0, y), end = plan->grid.width;

  for (int x = 0; (x = next_peak (peaks, x, stride)) < stride; x++) {
    for (; x >= end; end += plan->grid.width)
      sector++;
    if (cf_area_holds (&plan->area, x, y))
      scratch->scores[sector][peaks[x]]++;
    else
      peaks[x] = 0;
  }
}

static void
find_peaks (const CfTask *task, const CfSlice *slice)
{
  const CfMatchPlan *plan = &((const CfMatchTask *) task)->plan;
  Scratch *scratch = slice->scratch;
  int stride = plan->peaks.stride;

  memset (scratch->scores, 0, sizeof scratch->scores);
  for (int y = slice->top - 2; y < slice->bottom; y++) {
    uint8_t *scores[3];

    for (int i = 0; i < 3; i++)
      scores[i] = scratch->rows + (y + 2 + i) % 3 * stride;
    score_row (plan, y + 1, scores[2]);
    if (y < slice->top)
      continue;

    keep_peaks (scores, stride, plan->peaks.data + y * plan->peaks.stride);
    count_peaks (plan, y, scratch);
  }
}

typedef struct {
  /* This is the priority of the peaks at each score in each sector. */
  uint8_t priorities[CF_MATCH_SECTORS][CF_MATCH_SCORES];
  /* This is the number of the frame's peaks at each priority. */
  uint32_t histogram[CF_MATCH_SCORES];
  int n_strong_corners;
} Ranking;

static void
rank_sector (const CfTask *task, int sector, Ranking *ranking)
{
  uint32_t counts[CF_MATCH_SCORES] = { 0 }, rivals = 0;

  for (int i = 0; i < task->n_slices; i++) {
    const Scratch *scratch = cf_task_slice_scratch (task, i);

    for (int score = 0; score < CF_MATCH_SCORES; score++)
      counts[score] += scratch->scores[sector][score];
  }
  for (int score = CF_MATCH_SCORES - 1; score > 0; score--) {
    if (counts[score] == 0)
      continue;
    rivals += counts[score];

    uint8_t priority = cf_match_priority (score, rivals);
    ranking->priorities[sector][score] = priority;
    ranking->histogram[priority] += counts[score];
    if (score >= CF_MATCH_STRONG_SCORE)
      ranking->n_strong_corners += counts[score];
  }
}

static CfMatchCut
find_cut (const uint32_t histogram[CF_MATCH_SCORES], int max_features)
{
  CfMatchCut cut = { CF_MATCH_SCORES - 1, max_features };

  for (; cut.priority > 1 && histogram[cut.priority] < cut.ties; cut.priority--)
    cut.ties -= histogram[cut.priority];
  return cut;
}

static void
list_features (const CfMatchPlan *plan, const Ranking *ranking)
{
  CfMatchFeatures *features = plan->features[CF_MATCH_FRAME];
  CfMatchCut cut = find_cut (ranking->histogram, plan->max_features);
  int stride = plan->peaks.stride;

  features->count = 0;
  for (int y = 0; y < plan->reader.height; y++) {
    const uint8_t *peaks = plan->peaks.data + y * plan->peaks.stride;
    int sector = cf_match_sector_at (plan->grid, 0, y), end = plan->grid.width;

    for (int x = 0; (x = next_peak (peaks, x, stride)) < stride; x++) {
      for (; x >= end; end += plan->grid.width)
        sector++;

      uint8_t priority = ranking->priorities[sector][peaks[x]];
      bool is_tied = priority == cut.priority && cut.ties > 0;
      cut.ties -= is_tied;
      if (is_tied || priority > cut.priority)
        features->points[features->count++] = (CfMatchPoint){ x, y };
    }
  }
}

gboolean
cf_match_find_corners (CfTask *task, GError **error)
{
  const CfMatchTask *self = (CfMatchTask *) task;
  Ranking ranking = { 0 };

  task->slice_bytes = sizeof (Scratch) + 3 * self->plan.peaks.stride;
  if (!cf_task_run_slices (task, read_gray, error) ||
      !cf_task_run_slices (task, find_peaks, error))
    return FALSE;
  for (int sector = 0; sector < CF_MATCH_SECTORS; sector++)
    rank_sector (task, sector, &ranking);
  list_features (&self->plan, &ranking);
  self->plan.links->n_strong_corners = ranking.n_strong_corners;
  return TRUE;
}
