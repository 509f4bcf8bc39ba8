/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The first pass sweeps down each slice. The second pass sweeps up it, starting
 * from what the other slices have found, and so finds the gaps. Within a row,
 * the squared distances to one column's site form a parabola over x. The lower
 * envelope of the parabolas gives the distances. */
#include "kernels/ops/distance/plan.h"

#include <string.h>

/* A site above is stored as its row + 1, and a site below as its row. */
#define NONE_ABOVE 0
#define NONE_BELOW UINT16_MAX

/* The squared distance from x to the site of one column is x^2 - 2 * x * column
 * + height. */
typedef struct {
  int column;
  uint32_t height;
} Parabola;

/* This is a slice's scratch memory. Each array has an element for each
 * column. */
typedef struct {
  Parabola *lowest;
  uint32_t *squares;
  /* These are the slice's own last site, stored as a site above, and its first
   * site, stored as a site below. Other slices read them in the second pass. */
  uint16_t *last, *first;
  uint16_t *above; /* The nearest site above the slice. */
  /* The nearest site at or below the current row, and that row's gaps. */
  uint16_t *below, *gaps;
  uint8_t *gray;
} Rows;

static Rows
rows_of_slice (const CfTask *task, int index)
{
  int width = task->call.in->width;
  Rows rows = { cf_task_slice_scratch (task, index) };

  rows.squares = (uint32_t *) (rows.lowest + width);
  rows.last = (uint16_t *) (rows.squares + width);
  rows.first = rows.last + width;
  rows.above = rows.first + width;
  rows.below = rows.above + width;
  rows.gaps = rows.below + width;
  rows.gray = (uint8_t *) (rows.gaps + width);
  return rows;
}

/* Returns, for each pixel of row @y, the last site of its slice at or above
 * it. */
static uint16_t *
last_sites (const CfTask *task, int y)
{
  return (uint16_t *) ((const CfDistanceTask *) task)->columns.data +
      (gsize) y * task->call.in->width;
}

static gboolean
configure (CfTask *task, GError **error)
{
  const CfImage *in = task->call.in;

  task->slice_bytes = in->width *
      (sizeof (Parabola) + sizeof (uint32_t) + 5 * sizeof (uint16_t) +
          in->format.sample_size);
  return cf_task_reserve (task, &((CfDistanceTask *) task)->columns,
             CF_MEMORY_HOST, sizeof (uint16_t) * in->width * in->height,
             error) != NULL;
}

CF_INLINE void
note_sites (const CfDistancePlan *plan, int size, uint16_t y,
    const uint8_t *restrict gray, uint16_t *restrict last,
    uint16_t *restrict first)
{
  uint16_t threshold = plan->threshold, invert = plan->invert ? UINT16_MAX : 0;
  int width = plan->reader.width;

  for (int x = 0; x < width; x++) {
    uint16_t value = cf_sample_get (gray, x, size);
    uint16_t no_site = (value < threshold ? NONE_BELOW : 0) ^ invert;
    uint16_t as_above = (y + 1) & ~no_site, as_below = y | no_site;

    last[x] = MAX (last[x], as_above);
    first[x] = MIN (first[x], as_below);
  }
}

static void
forget_sites (uint16_t *above, uint16_t *below, int width)
{
  for (int x = 0; x < width; x++) {
    above[x] = NONE_ABOVE;
    below[x] = NONE_BELOW;
  }
}

static CF_VECTORIZED void
sweep_down (const CfTask *task, const CfSlice *slice)
{
  const CfDistancePlan *plan = &((const CfDistanceTask *) task)->plan;
  const Rows rows = rows_of_slice (task, slice->index);
  int width = plan->reader.width;

  forget_sites (rows.last, rows.first, width);
  for (int y = slice->top; y < slice->bottom; y++) {
    const uint8_t *gray =
        cf_gray_peek_row (&plan->reader, 0, y, width, rows.gray);

    if (task->call.in->format.sample_size == 1)
      note_sites (plan, 1, y, gray, rows.last, rows.first);
    else
      note_sites (plan, 2, y, gray, rows.last, rows.first);
    memcpy (last_sites (task, y), rows.last, width * sizeof *rows.last);
  }
}

CF_INLINE void
find_sites_around (const CfTask *task, int index, const Rows *rows)
{
  int width = task->call.in->width;

  forget_sites (rows->above, rows->below, width);
  for (int i = 0; i < task->n_slices; i++) {
    const Rows other = rows_of_slice (task, i);

    for (int x = 0; x < (i < index ? width : 0); x++)
      rows->above[x] = MAX (rows->above[x], other.last[x]);
    for (int x = 0; x < (i > index ? width : 0); x++)
      rows->below[x] = MIN (rows->below[x], other.first[x]);
  }
}

CF_INLINE void
find_gaps (uint16_t y, int width, const uint16_t *restrict last,
    const uint16_t *restrict above_slice, uint16_t *restrict below,
    uint16_t *restrict gaps)
{
  uint16_t next = y + 1;

  for (int x = 0; x < width; x++) {
    uint16_t above = MAX (last[x], above_slice[x]);

    below[x] = above == next ? y : below[x];

    uint16_t up = above == NONE_ABOVE ? CF_DISTANCE_NO_SITE : next - above;
    uint16_t down = below[x] == NONE_BELOW ? CF_DISTANCE_NO_SITE : below[x] - y;
    gaps[x] = MIN (up, down);
  }
}

/* Returns whether @middle is nowhere lower than both of its neighbours. */
CF_INLINE bool
is_hidden (Parabola left, Parabola middle, Parabola right)
{
  return ((int64_t) middle.height - left.height) *
      (right.column - middle.column) >=
      ((int64_t) right.height - middle.height) * (middle.column - left.column);
}

/* Keeps the parabolas that are the lowest somewhere, and returns how many. */
CF_INLINE int
find_lowest (const uint16_t *gaps, int width, Parabola *lowest)
{
  int count = 0;

  for (int x = 0; x < width; x++) {
    uint32_t gap = gaps[x];
    Parabola next = { x, gap * gap + x * x };

    if (gap == CF_DISTANCE_NO_SITE)
      continue;
    while (count >= 2 && is_hidden (lowest[count - 2], lowest[count - 1], next))
      count--;
    lowest[count++] = next;
  }
  return count;
}

CF_INLINE uint32_t
square_at (Parabola parabola, uint32_t x)
{
  return parabola.height + x * (x - 2 * parabola.column);
}

CF_INLINE void
follow_lowest (const Parabola *lowest, int count, int width, uint32_t *squares)
{
  const Parabola *last = lowest + count - 1;

  for (int x = 0; x < width; x++) {
    while (lowest < last && square_at (lowest[1], x) < square_at (*lowest, x))
      lowest++;
    squares[x] = square_at (*lowest, x);
  }
}

CF_INLINE void
write_values (const CfDistancePlan *plan, int size,
    const uint32_t *restrict squares, uint8_t *restrict out)
{
  int width = plan->reader.width, white = plan->white;
  double gain = plan->gain;

  for (int x = 0; x < width; x++)
    cf_sample_set (out, x, size, cf_distance_value (squares[x], gain, white));
}

CF_INLINE void
finish_row (const CfDistancePlan *plan, int y, const Rows *rows)
{
  int width = plan->reader.width;
  int count = find_lowest (rows->gaps, width, rows->lowest);
  uint8_t *out = plan->out.data + y * plan->out.stride;

  if (count == 0) {
    memset (out, UINT8_MAX, (gsize) width * plan->sample_size);
    return;
  }
  follow_lowest (rows->lowest, count, width, rows->squares);
  if (plan->sample_size == 1)
    write_values (plan, 1, rows->squares, out);
  else
    write_values (plan, 2, rows->squares, out);
}

static CF_VECTORIZED void
sweep_up (const CfTask *task, const CfSlice *slice)
{
  const CfDistancePlan *plan = &((const CfDistanceTask *) task)->plan;
  const Rows rows = rows_of_slice (task, slice->index);

  find_sites_around (task, slice->index, &rows);
  for (int y = slice->bottom - 1; y >= slice->top; y--) {
    find_gaps (y, plan->reader.width, last_sites (task, y), rows.above,
        rows.below, rows.gaps);
    finish_row (plan, y, &rows);
  }
}

static gboolean
sweep (CfTask *task, GError **error)
{
  return cf_task_run_slices (task, sweep_down, error) &&
      cf_task_run_slices (task, sweep_up, error);
}

const CfImplementation cf_distance_cpu = {
  .configure = configure,
  .paths = { { "general", .launch = sweep } },
};
