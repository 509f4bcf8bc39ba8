/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each listed blob is traced from its first pixel by a flood fill, one stretch
 * at a time. The time thus depends on the listed blobs, not on the frame. */
#include "kernels/core/cpu.h"
#include "kernels/ops/blobs/steps-cpu.h"

typedef struct {
  uint16_t left, right, y; /* @right is inclusive. */
} Stretch;

typedef struct {
  const CfBlobsTask *task;
  /* This has a bit for the first pixel of each stretch that has been found. It
   * is all zeros between blobs. */
  uint32_t *found;
  Stretch *stretches;
  gsize n_stretches;
} Flood;

/* Returns the first column from @x on whose bit is @is_set, or else @end. */
static int
find_next (const uint32_t *row, int x, int end, bool is_set)
{
  for (; x < end; x = (x | (CF_BLOBS_WORD - 1)) + 1) {
    uint32_t word = row[x / CF_BLOBS_WORD];
    uint32_t ahead = (is_set ? word : ~word) >> x % CF_BLOBS_WORD;

    if (ahead)
      return MIN (x + __builtin_ctz (ahead), end);
  }
  return end;
}

/* Returns the first column of the stretch that holds @x. */
static int
find_start (const uint32_t *row, int x)
{
  for (; x >= 0; x = (x & -CF_BLOBS_WORD) - 1) {
    uint32_t gaps = ~row[x / CF_BLOBS_WORD]
        << (CF_BLOBS_WORD - 1 - x % CF_BLOBS_WORD);

    if (gaps)
      return x + 1 - __builtin_clz (gaps);
  }
  return 0;
}

static uint32_t *
found_word (const Flood *flood, int x, int y)
{
  return &flood->found[y * flood->task->plan.words_per_row + x / CF_BLOBS_WORD];
}

/* Returns how many stretches of row @y have a pixel from @left to @right, and
 * adds those that are new to the flood. */
static int
visit (Flood *flood, int left, int right, int y)
{
  const CfBlobsPlan *plan = &flood->task->plan;
  int width = plan->reader.width, end = MIN (right + 1, width), count = 0;

  if (y < 0 || y >= plan->reader.height)
    return 0;

  const uint32_t *row = flood->task->bits + y * plan->words_per_row;
  for (int x = MAX (left, 0); (x = find_next (row, x, end, true)) < end;
       count++) {
    int start = find_start (row, x);
    uint32_t *word = found_word (flood, start, y);
    uint32_t bit = 1U << start % CF_BLOBS_WORD;

    x = find_next (row, x, width, false);
    if (!(*word & bit))
      flood->stretches[flood->n_stretches++] = (Stretch){ start, x - 1, y };
    *word |= bit;
  }
  return count;
}

CF_INLINE uint32_t
add_bytes (const uint8_t *first, int step, int count)
{
  uint32_t sum = 0;

  for (int i = 0; i < count; i++)
    sum += first[i * step];
  return sum;
}

/* With constant steps, the compiler vectorises the loops. */
static CF_VECTORIZED uint32_t
add_stretch_samples (const CfView *view, int x, int y, int count)
{
  const uint8_t *first = view->origin + x * view->x_step + y * view->y_step;
  uint32_t sum = 0;

  switch (view->high ? 0 : view->x_step) {
    case 1:
      return add_bytes (first, 1, count);
    case 2:
      return add_bytes (first, 2, count);
    case 4:
      return add_bytes (first, 4, count);
    default:
      for (int i = 0; i < count; i++)
        sum += cf_view_value (view, first + i * view->x_step);
      return sum;
  }
}

/* Returns the sum of component @c over a stretch. Subsampled chroma counts once
 * for each pixel that it covers. */
static uint32_t
add_component (const CfBlobsTask *self, int c, Stretch stretch)
{
  const CfComponent *place = &self->task.call.in->format.component[c];
  const CfView *view = &self->views[c];
  int first = stretch.left >> place->x_shift, y = stretch.y >> place->y_shift;
  int last = stretch.right >> place->x_shift;
  uint32_t sum = add_stretch_samples (view, first, y, last + 1 - first);

  return !place->x_shift
      ? sum
      : 2 * sum - stretch.left % 2 * cf_view_get (view, first, y) -
          (1 - stretch.right % 2) * cf_view_get (view, last, y);
}

static void
add_moments (const CfBlobsTask *self, CfBlobTotals *totals, Stretch stretch)
{
  uint64_t left = stretch.left, right = stretch.right, y = stretch.y;
  uint64_t length = right + 1 - left;

  totals->sum_xx += cf_blob_sum_squares (left, length);
  totals->sum_xy += length * (left + right) / 2 * y;
  totals->sum_yy += length * y * y;
  for (int c = 0; c < cf_format_colors (&self->task.call.in->format); c++)
    totals->sample_sums[c] += add_component (self, c, stretch);
}

static void
extend_reach (CfBlobTotals *totals, CfBlobAxis axis, Stretch stretch)
{
  for (int way = 0; way < CF_BLOBS_WAYS; way++) {
    CfBlobAxis to = cf_blob_way (axis, way);
    long long x = to.x > 0 ? stretch.right : stretch.left, y = stretch.y;

    totals->reach[way] = MAX (totals->reach[way], x * to.x + y * to.y);
  }
}

static CfBlobTotals
trace (Flood *flood, const CfBlob *blob)
{
  CfBlobTotals totals = cf_blob_totals_new (*blob);
  int corner = flood->task->plan.diagonals;

  flood->n_stretches = 0;
  visit (flood, blob->first_x, blob->first_x, blob->top);
  for (gsize i = 0; i < flood->n_stretches; i++) {
    Stretch stretch = flood->stretches[i];
    int left = stretch.left - corner, right = stretch.right + corner;

    totals.cycles += visit (flood, left, right, stretch.y - 1) - 1;
    visit (flood, left, right, stretch.y + 1);
    add_moments (flood->task, &totals, stretch);
  }

  CfBlobAxis axis = cf_blob_axis (&totals);
  for (gsize i = 0; i < flood->n_stretches; i++) {
    Stretch stretch = flood->stretches[i];

    extend_reach (&totals, axis, stretch);
    *found_word (flood, stretch.left, stretch.y) = 0;
  }
  return totals;
}

gboolean
cf_blobs_trace_shapes (CfBlobsTask *self, CfBlobs *blobs, GError **error)
{
  const CfImage *in = self->task.call.in;
  CfBlobShape *shapes = (CfBlobShape *) cf_blobs_get_shapes (blobs);
  Flood flood = { self };

  if (!(flood.found = cf_task_reserve (&self->task, &self->labels,
            CF_MEMORY_HOST, cf_blobs_bits_size (&self->plan), error)) ||
      !(flood.stretches =
              cf_task_reserve (&self->task, &self->work, CF_MEMORY_HOST,
                  sizeof (Stretch) * (in->width / 2 + 1) * in->height, error)))
    return FALSE;

  for (uint32_t i = 0; i < blobs->n_listed; i++) {
    CfBlobTotals totals = trace (&flood, &blobs->listed[i]);

    shapes[i] = cf_blob_shape_new (&totals, &self->to_rgb);
  }
  return TRUE;
}
