/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the frame to the points of its features, on the CPU. */
#include "kernels/ops/match/plan.h"

#include <string.h>

/* So many pixels of a row are passed over at once if none can be a corner. */
#define STRETCH 32

/* A slice's. */
typedef struct {
  uint32_t histogram[CF_MATCH_SCORES]; /* of its peaks */
  uint8_t rows[]; /* three of scores, or one of deep gray */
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
  /* The last stretch overlaps the one before, to be whole. */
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

/* The first peak of a row from @x on, or @end, which is a multiple of 8. */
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

static void
find_peaks (const CfTask *task, const CfSlice *slice)
{
  const CfMatchPlan *plan = &((const CfMatchTask *) task)->plan;
  Scratch *scratch = slice->scratch;
  int stride = plan->peaks.stride;

  memset (scratch->histogram, 0, sizeof scratch->histogram);
  for (int y = slice->top - 2; y < slice->bottom; y++) {
    uint8_t *scores[3];

    for (int i = 0; i < 3; i++)
      scores[i] = scratch->rows + (y + 2 + i) % 3 * stride;
    score_row (plan, y + 1, scores[2]);
    if (y < slice->top)
      continue;

    uint8_t *peaks = plan->peaks.data + y * plan->peaks.stride;
    keep_peaks (scores, stride, peaks);
    for (int x = 0; (x = next_peak (peaks, x, stride)) < stride; x++) {
      if (cf_area_holds (&plan->area, x, y))
        scratch->histogram[peaks[x]]++;
      else
        peaks[x] = 0;
    }
  }
}

static CfMatchCut
find_cut (const CfMatchTask *self)
{
  CfMatchCut cut = { CF_MATCH_SCORES - 1, self->plan.max_features };

  for (; cut.score > 1; cut.score--) {
    uint32_t count = 0;

    for (int i = 0; i < self->task.n_slices; i++)
      count += ((const Scratch *) cf_task_slice_scratch (&self->task, i))
                   ->histogram[cut.score];
    if (count >= cut.ties)
      break;
    cut.ties -= count;
  }
  return cut;
}

static void
list_features (const CfMatchPlan *plan, CfMatchCut cut)
{
  CfMatchFeatures *features = plan->features[CF_MATCH_FRAME];
  int stride = plan->peaks.stride;

  features->count = 0;
  for (int y = 0; y < plan->reader.height; y++) {
    const uint8_t *peaks = plan->peaks.data + y * plan->peaks.stride;

    for (int x = 0; (x = next_peak (peaks, x, stride)) < stride; x++) {
      bool is_tied = peaks[x] == cut.score && cut.ties > 0;

      cut.ties -= is_tied;
      if (is_tied || peaks[x] > cut.score)
        features->points[features->count++] = (CfMatchPoint){ x, y };
    }
  }
}

gboolean
cf_match_find_corners (CfTask *task, GError **error)
{
  const CfMatchTask *self = (CfMatchTask *) task;

  task->slice_bytes = sizeof (Scratch) + 3 * self->plan.peaks.stride;
  if (!cf_task_run_slices (task, read_gray, error) ||
      !cf_task_run_slices (task, find_peaks, error))
    return FALSE;
  list_features (&self->plan, find_cut (self));
  return TRUE;
}
